import type { Decision } from './outcome.ts';

/** Lets a denial reach the client first, so that the turn shows why it ended. */
export const AFTER_DENIAL_MS = 150;

/** The decision log's line for a turn or a process that Hookline has ended. */
export function interruption(
  sessionId: string,
  reason = "Hookline interrupted the turn through the client's control socket.",
): Decision {
  const at = Date.now();
  return { id: `interrupt ${sessionId} ${at}`, at, action: 'interrupt', reason, isByControl: true, sessionId };
}
