/**
 * What happens in this machine's guard waits here until the server has it, so that the server can show what is stopped,
 * and what waits for an answer. Only what concerns a session is reported: a stop of a whole project, or of everything,
 * is this machine's own affair.
 */

import type { Generated } from 'kysely';
import { type Control, covers } from '../../guard/controls.ts';
import type { GuardChange, Ledger } from '../../guard/ledger.ts';
import { sessionIn } from '../../guard/watchlist.ts';
import type { Config } from '../../home/config.ts';
import { startIn } from '../../record/policy.ts';
import type { Transaction } from '../../store/engine.ts';
import { LOCAL_OWNER, type Store } from '../../store/store.ts';
import { unlessDamaged } from '../../store/unless-damaged.ts';
import type { Report } from '../protocol.ts';
import { reportWithoutContent } from '../report-without-content.ts';
import { callServer } from './call-server.ts';
import { type Connection, sharedOf } from './connection.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    reports: { id: Generated<number>; owner: number; session_id: string | null; sealed: Uint8Array };
  }
}

/** While the server is away. Beyond it the oldest go, which costs the server's log some lines. */
const MAX_WAITING_REPORTS = 100_000;
const REPORTS_PER_MESSAGE = 20;
const PLACE = 'report';

interface About {
  sessionId?: string;
  change: Report['change'];
}

export const aboutControls = (controls: Control[]): About[] =>
  controls.flatMap(({ except: _, ...control }) =>
    'sessionId' in control.scope ? [{ sessionId: control.scope.sessionId, change: { kind: 'restrain', control } }] : [],
  );

/** To be asked before the ledger has made the change. */
export function aboutChange(ledger: Ledger, change: GuardChange): About[] {
  switch (change.kind) {
    case 'restrain':
      return aboutControls([change.control]);
    case 'resume': {
      const { scope } = change;
      if ('sessionId' in scope) return [{ sessionId: scope.sessionId, change: { kind: 'resume', scope } }];
      const lifted = ledger
        .stateOf(LOCAL_OWNER)
        .controls.flatMap(({ scope: inner }) =>
          'sessionId' in inner && covers(scope, inner) ? aboutChange(ledger, { kind: 'resume', scope: inner }) : [],
        );
      return [...lifted, { change: { kind: 'resume', scope } }];
    }
    case 'request': {
      const { isPrivate, input, ...approval } = change.approval;
      const request = { ...approval, input: isPrivate ? undefined : input, status: 'pending' } as const;
      return [{ sessionId: approval.sessionId, change: { kind: 'request', approval: request } }];
    }
    case 'close': {
      const { sessionId } = ledger.approvalsOf(LOCAL_OWNER).get(change.id) ?? {};
      return sessionId ? [{ sessionId, change: { kind: 'close', id: change.id, status: change.status } }] : [];
    }
    case 'decision': {
      const { sessionId } = change.decision;
      return sessionId
        ? [{ sessionId, change: { kind: 'decision', decision: { ...change.decision, sessionId } } }]
        : [];
    }
    default:
      return [];
  }
}

export async function addReports({ sealer }: Store, tx: Transaction, after: number, reports: About[]): Promise<void> {
  if (reports.length === 0) return;
  const rows = reports.map(({ sessionId = null, change }) => {
    return { owner: LOCAL_OWNER, session_id: sessionId, sealed: sealer.sealJson(PLACE, { after, change }) };
  });
  await tx.put('reports', rows);
  const oldestKept = tx.db
    .selectFrom('reports')
    .select(({ eb, fn }) => eb(fn.max('id'), '-', MAX_WAITING_REPORTS).as('id'));
  await tx.db.deleteFrom('reports').where('id', '<', oldestKept).execute();
}

/** Sends the oldest that wait. Resolves to the server's refusals, or to undefined when none was waiting. */
export async function sendReports(store: Store, connection: Connection, config: Config, stopped: AbortSignal) {
  const rows = await store.db.selectFrom('reports').selectAll().orderBy('id').limit(REPORTS_PER_MESSAGE).execute();
  const last = rows.at(-1);
  if (!last) return undefined;
  const reports: Report[] = [];
  for (const { session_id, sealed } of rows) {
    const report = unlessDamaged(() => store.sealer.openJson<Report>(PLACE, sealed));
    if (!report) continue;
    const { after, change } = report;
    const session = session_id === null ? undefined : await sessionIn(store, LOCAL_OWNER, session_id);
    const scope = change.kind === 'resume' ? change.scope : undefined;
    const start = scope?.kind === 'project' ? scope : startIn(session?.details);
    const shared = session_id !== null && !session ? 'none' : sharedOf(connection, config, start);
    if (shared === 'content' || scope?.kind === 'all') reports.push({ after, change });
    else if (shared === 'metadata') reports.push({ after, change: reportWithoutContent(store, change) });
  }
  const { refused = [] } = reports.length > 0 ? await callServer(connection, 'reports', { reports }, stopped) : {};
  await store.transact(({ db }) => db.deleteFrom('reports').where('id', '<=', last.id).execute());
  return refused;
}
