import type { NamedScope } from '../guard/resolve-scope.ts';
import { ask } from './confirm.ts';
import type { Verb } from './control-command.ts';
import type { DaemonClient } from './daemon-client.ts';
import { type ListedSession, SESSION_FIELDS, sessionTable } from './session-table.ts';
import { print } from './terminal.ts';

/** Offers the live sessions. Undefined when there is none, or the person chooses none. */
export async function pickScope(daemon: DaemonClient, verb: Verb): Promise<NamedScope | undefined> {
  const { sessions } = await daemon.query<{ sessions: ListedSession[] }>(
    `{ sessions(live: true) { ${SESSION_FIELDS} } }`,
  );
  const offered = sessions.filter(({ control }) => verb !== 'resume' || control);
  if (offered.length === 0) {
    await print(`No live session is there to ${verb}. --all and --project also reach those that are not running.`);
    return undefined;
  }
  await print(sessionTable(offered, { isNumbered: true }));
  const answer = await ask(`Which to ${verb}? A number, or "all": `);
  if (answer === 'all') return { all: true };
  const chosen = offered[Number(answer) - 1];
  if (chosen) return { sessionId: chosen.id };
  await print('Nothing was chosen.');
  process.exitCode = 1;
  return undefined;
}
