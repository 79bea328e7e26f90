// The process that a client runs for every event: `main.ts CLIENT HOME`. Its time is the agent's time, so the fast path
// imports almost nothing. Whatever happens it exits 0, and it prints nothing but a decision.
import { origins } from '../clients/origins.ts';
import type { ClientName } from '../model/client.ts';
import { HOOK_HEADERS, type HookEvent, newEventId, preciseNow } from '../model/hook-event.ts';

const ANSWER_WITHIN_MS = 250;

async function post(event: HookEvent, socket: string): Promise<boolean> {
  const response = await fetch(`http://hookline/hook?client=${event.client}`, {
    unix: socket,
    method: 'POST',
    headers: {
      [HOOK_HEADERS.id]: event.id,
      [HOOK_HEADERS.time]: String(event.at),
      [HOOK_HEADERS.origin]: encodeURIComponent(JSON.stringify(event.origin)),
    },
    body: event.text,
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  });
  return response.ok;
}

try {
  const at = preciseNow();
  const [, , client, root = ''] = Bun.argv as [string, string, ClientName, string?];
  const event = { id: newEventId(at), at, client, origin: origins[client](Bun.env), text: await Bun.stdin.text() };
  const isStored = await post(event, `${root}/run/daemon.sock`).catch(() => false);
  if (!isStored) await (await import('./slow-path.ts')).handleAlone(event, root);
} catch {
  // A fault of ours must never reach the agent.
}
