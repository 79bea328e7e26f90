import type { Guard } from '../../guard/guard.ts';
import { sessionIn } from '../../guard/watchlist.ts';
import { Problem } from '../../model/problem.ts';
import { LOCAL_OWNER, type Store } from '../../store/store.ts';
import type { Order } from '../protocol.ts';

/** The source of a change that came from the team's server, and so is not reported back. */
export const FROM_SERVER = 'team';

/** Does here what a person did on the server. An order goes to all of a user's machines, so it may be for another. */
export async function obey(store: Store, guard: Guard, change: Order['change']): Promise<void> {
  if (change.kind === 'close') {
    return guard.ledger.change(LOCAL_OWNER, change, FROM_SERVER).catch((error) => {
      // The first answer wins, and one was given here.
      if (!(error instanceof Problem) || error.kind === 'unavailable') throw error;
    });
  }
  const scope = change.kind === 'resume' ? change.scope : change.control.scope;
  if ('sessionId' in scope && !(await sessionIn(store, LOCAL_OWNER, scope.sessionId))) return;
  if (change.kind === 'resume') await guard.resume(LOCAL_OWNER, scope, change.messages?.[0]?.words, FROM_SERVER);
  else await guard.impose(LOCAL_OWNER, change.control, FROM_SERVER);
}
