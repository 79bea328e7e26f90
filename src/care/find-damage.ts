import { sql } from 'kysely';
import { Problem } from '../model/problem.ts';
import { collectAfter } from '../record/collect-after.ts';
import { openBlock } from '../store/sealed-block.ts';
import { openDetails } from '../store/session-details.ts';
import type { Store } from '../store/store.ts';

export interface Damage {
  /** `file`: SQLite's own structure. `session`: a row that can be derived again. `block`: part of the archive. */
  kind: 'file' | 'session' | 'block';
  sessionId: string | null;
  message: string;
}

const MAX_LISTED_DAMAGE = 100;
const ROWS_PER_READ = 20;

async function* damageIn(store: Store, owner?: number): AsyncGenerator<Damage> {
  const { db, sealer } = store;
  if (!store.shared) {
    const checked = sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db);
    const verdict = await checked.then(({ rows }) => rows[0]?.quick_check, String);
    if (verdict !== 'ok')
      return yield { kind: 'file', sessionId: null, message: `The file is damaged: ${verdict?.replace(/\s+/g, ' ')}` };
  }
  const sessions = db.selectFrom('sessions').select(['sid', 'owner', 'id', 'sealed']).orderBy('sid');
  const ids = new Map<number, string>();
  for (const row of await (owner ? sessions.where('owner', '=', owner) : sessions).execute()) {
    ids.set(row.sid, row.id);
    if (openDetails(sealer, row).isDamaged)
      yield { kind: 'session', sessionId: row.id, message: `The row of session ${row.id} is damaged.` };
  }
  const blocks = db.selectFrom('blocks').selectAll().orderBy('id').limit(ROWS_PER_READ);
  for (let after: number | undefined = 0; after !== undefined;) {
    const next = blocks.where('id', '>', after);
    const some = await (owner ? next.where('owner', '=', owner) : next).execute();
    for (const block of some) {
      try {
        openBlock(sealer, block);
        collectAfter(block.raw_bytes);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        const sessionId = ids.get(block.session) ?? null;
        yield { kind: 'block', sessionId, message: `Block ${block.id} of session ${sessionId} is damaged.` };
      }
    }
    after = some.at(-1)?.id as number | undefined;
  }
}

/** Opens every session and every block: one owner's, or everyone's. */
export async function findDamage(store: Store, owner?: number): Promise<Damage[]> {
  const found: Damage[] = [];
  for await (const damage of damageIn(store, owner)) if (found.push(damage) === MAX_LISTED_DAMAGE) break;
  return found;
}
