/**
 * Lets a subscription on one replica hear what any replica commits. Each commit leaves a row that says which items it
 * added, and a notice wakes the others, who read the rows past their own cursor. The notice is sent after the commit,
 * since PostgreSQL runs commits that notify one at a time. So it can be lost, and a sweep finds what none announced.
 */
import { createChannel } from '../model/channel.ts';
import type { Stored } from '../record/committer.ts';
import type { Intake } from '../record/intake.ts';
import type { Peers, Row } from '../store/engine.ts';
import type { Batch, PlacedRecord } from '../store/merge/batch.ts';
import { openDetails } from '../store/session-details.ts';
import type { Store } from '../store/store.ts';

declare module '../store/tables.ts' {
  interface Tables {
    commits: { owner: number; revision: number; session: number; first_seq: number; last_seq: number; at: number };
  }
}

const SWEEP_MS = 5000;
/** A replica that is cut off for longer than this has subscribers that miss something. */
const KEPT_MS = 3600_000;
const PRUNE_MS = 60_000;

/** @public Intake calls it in each commit. */
export function derive({ tx, owner, revision, placed }: Batch): Promise<void> {
  const at = Date.now();
  const rows = [...Map.groupBy(placed, ({ session }) => session.row.sid)].map(([session, items]) => {
    return { owner, revision, session, first_seq: items[0]?.seq ?? 0, last_seq: items.at(-1)?.seq ?? 0, at };
  });
  return tx.put('commits', rows);
}

/** Of the records it has only the hooks, and of those only what their rows say. */
async function readCommits({ db, sealer }: Store, owner: number, commits: Row<'commits'>[]): Promise<Stored> {
  const placed: PlacedRecord[] = [];
  const bySession = Map.groupBy(commits, ({ session }) => session);
  const rows = await db
    .selectFrom('sessions')
    .selectAll()
    .where('sid', 'in', [...bySession.keys()])
    .execute();
  const sessions = rows.map((row) => ({ row, details: openDetails(sealer, row) }));
  for (const session of sessions) {
    const { sid, id: sessionId, client } = session.row;
    const own = bySession.get(sid) ?? [];
    const hooks = await db
      .selectFrom('hooks')
      .selectAll()
      .where('session', '=', sid)
      .where((is) => is.between('seq', own[0]?.first_seq ?? 0, own.at(-1)?.last_seq ?? 0))
      .orderBy('seq')
      .execute();
    for (const { id, seq, stamp, event, tool } of hooks) {
      const item = { kind: 'hook', name: id, at: stamp / 1000, body: '' } as const;
      const hook = { eventName: event, toolName: tool ?? undefined };
      placed.push({ session, seq, record: { sessionId, client, item, facts: [], hook } });
    }
  }
  return { owner, placed, sessions };
}

export async function followCommits(store: Store, peers: Peers, intake: Intake, onError: (error: unknown) => void) {
  const { db } = store;
  const channel = createChannel<Stored>(onError);
  const revisions = () => db.selectFrom('users').select(['id', 'revision']).execute();
  const heard = new Map((await revisions()).map(({ id, revision }) => [id, revision]));
  const behind = new Set<number>();
  let subscribers = 0;
  let isReading = false;

  async function readBehind(): Promise<void> {
    for (const owner of behind) {
      behind.delete(owner);
      const newer = db.selectFrom('commits').selectAll().where('owner', '=', owner);
      const commits = await newer
        .where('revision', '>', heard.get(owner) ?? 0)
        .orderBy('revision')
        .execute();
      const last = commits.at(-1);
      if (!last) continue;
      channel.publish(await readCommits(store, owner, commits));
      heard.set(owner, Math.max(last.revision, heard.get(owner) ?? 0));
    }
  }

  async function hear(owner: number, revision: number): Promise<void> {
    if (revision <= (heard.get(owner) ?? 0)) return;
    if (subscribers === 0) return void heard.set(owner, revision);
    behind.add(owner);
    if (isReading) return;
    isReading = true;
    await readBehind().catch(onError);
    isReading = false;
  }

  async function sweep(): Promise<void> {
    for (const { id, revision } of await revisions()) void hear(id, revision);
  }

  intake.derive(import.meta.url);
  intake.stored.subscribe(({ owner, sessions }) => {
    const revision = sessions[0]?.row.revision ?? 0;
    void hear(owner, revision);
    return peers.tell({ topic: 'sessions', owner, revision }).catch(onError);
  });
  const prune = () =>
    db
      .deleteFrom('commits')
      .where('at', '<', Date.now() - KEPT_MS)
      .execute();
  const timers = [
    setInterval(() => sweep().catch(onError), SWEEP_MS),
    setInterval(() => prune().catch(onError), PRUNE_MS),
  ];

  return {
    hear,
    sweep,
    subscribe(listener: (stored: Stored) => unknown) {
      const unsubscribe = channel.subscribe(listener);
      let count = 1;
      subscribers += count;
      return () => {
        unsubscribe();
        subscribers -= count;
        count = 0;
      };
    },
    close: () => timers.forEach(clearInterval),
  };
}
