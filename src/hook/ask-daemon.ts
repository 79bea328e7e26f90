import { HOLD_POLL_MS, HOOK_HEADERS, type HookEvent } from '../model/hook-event.ts';

const STORED_WITHIN_MS = 250;
const DECIDED_WITHIN_MS = 1000;
const AWAITS_DECISION =
  /"hook_event_name"\s*:\s*"(PreToolUse|PreSkillShellCommand|PermissionRequest|UserPromptSubmit)"/;
const parent = process.ppid;

export interface Reply {
  /** The daemon has the event. */
  isStored: boolean;
  /** What to print, which may be nothing. Undefined when the daemon was lost before it said. */
  output?: string;
}

/**
 * Posts the event, and waits while its call is held. The daemon says "held" (202) at once and again every few seconds,
 * which is what tells a hold from a daemon that hangs. `isAgain`: the event is on disk already.
 */
export async function askDaemon(event: HookEvent, root: string, isAgain = false): Promise<Reply> {
  const limitMs = AWAITS_DECISION.test(event.text) ? DECIDED_WITHIN_MS : STORED_WITHIN_MS;
  for (let isStored = false; ; isStored = true) {
    const waits = isAgain || isStored;
    // The client has gone, so nobody waits for an answer. Its event is still owed to the record.
    if (waits && process.ppid !== parent) return { isStored: true, output: '' };
    try {
      const response = await fetch(`http://hookline/hook?client=${event.client}`, {
        unix: `${root}/run/daemon.sock`,
        method: 'POST',
        headers: {
          [HOOK_HEADERS.id]: event.id,
          [HOOK_HEADERS.time]: String(event.at),
          [HOOK_HEADERS.origin]: encodeURIComponent(JSON.stringify(event.origin)),
          [HOOK_HEADERS.hold]: waits ? 'again' : 'first',
        },
        body: event.text,
        signal: AbortSignal.timeout(waits ? HOLD_POLL_MS + limitMs : limitMs),
      });
      if (!response.ok) return { isStored };
      if (response.status !== 202)
        return { isStored: true, output: response.status === 200 ? await response.text() : '' };
    } catch {
      return { isStored };
    }
  }
}
