// The process that a client runs for every event: `main.ts CLIENT HOME`. Its time is the agent's time, so the fast path
// imports almost nothing. Whatever happens it exits 0, and it prints nothing but a decision.
import { origins } from '../clients/origins.ts';
import type { ClientName } from '../model/client.ts';
import { type HookEvent, newEventId, preciseNow } from '../model/hook-event.ts';
import { askDaemon } from './ask-daemon.ts';

/** Recording and guarding load apart, so that a failure of one leaves the other. */
async function withoutDaemon(event: HookEvent, root: string, isStored: boolean): Promise<string> {
  if (!isStored) await import('./slow-path.ts').then(({ handleAlone }) => handleAlone(event, root)).catch(() => {});
  try {
    return await (await import('./guard-alone.ts')).guardAlone(event, root, () => askDaemon(event, root, true));
  } catch {
    return (await import('./last-resort.ts')).lastResort(event, root);
  }
}

try {
  const at = preciseNow();
  const [, , client, root = ''] = Bun.argv as [string, string, ClientName, string?];
  const event = { id: newEventId(at), at, client, origin: origins[client](Bun.env), text: await Bun.stdin.text() };
  const reply = await askDaemon(event, root);
  const output = reply.output ?? (await withoutDaemon(event, root, reply.isStored));
  if (output) await Bun.write(Bun.stdout, output);
} catch {
  // A fault of ours must never reach the agent.
}
