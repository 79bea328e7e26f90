import { type Check, warning } from '../check.ts';

const TOLERATED_MS = 5 * 60_000;

export const check: Check = async ({ status, query }) => {
  if (!(await status().catch(() => undefined))) return [];
  const { sessions } = await query<{ sessions: { id: string; lastSeenAt: string }[] }>(
    '{ sessions(limit: 1) { id lastSeenAt } }',
  );
  return sessions
    .filter(({ lastSeenAt }) => Date.parse(lastSeenAt) > Date.now() + TOLERATED_MS)
    .map(({ id, lastSeenAt }) =>
      warning(
        `The clock has jumped: session ${id} has an event from ${lastSeenAt}, which lies in the future.`,
        "Set the clock right. Nothing is lost, but that session's events are out of order, and it is listed first until that time.",
      ),
    );
};
