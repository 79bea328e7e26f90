/**
 * Follows each session's seq from its cursor. Consecutive items share most of their terms, so they are indexed
 * together, as a chunk. A live session's last chunk is made again until it is half full, so that the index is the same
 * size whether items came one by one or all at once.
 */
import { createTermBlinder } from '../../privacy/term-blinder.ts';
import { createTermSet } from '../../privacy/term-set.ts';
import { visitTerms } from '../../privacy/terms.ts';
import { streamItems } from '../../store/archive.ts';
import { copyOf } from '../../store/block-format.ts';
import { type BehindSession, ownersBehind, sessionsBehind } from '../../store/index-backlog.ts';
import type { Chunk, SearchIndex, SessionUpdate } from '../../store/search-index.ts';
import { callsOfParts, facet, isRepeat, type SearchablePart, searchableParts } from '../../store/searchable-parts.ts';
import { openDetails } from '../../store/session-details.ts';
import type { Store } from '../../store/store.ts';
import type { SessionRow } from '../../store/tables.ts';
import { collectAfter } from '../collect-after.ts';

/** Larger chunks make the index smaller, and each hit slower to confirm. */
const CHUNK_CHARACTERS = 96 * 1024;
/** A search must open every chunk whose time covers that of its hits, so none may cover much. */
const MAX_CHUNK_SPAN_MS = 3_600_000;
/** One transaction. After it the most recently active session goes first again, so live events overtake an import. */
const STEP_CHARACTERS = 24 * 1024 * 1024;

interface Draft extends Omit<Chunk, 'terms'> {
  parts: SearchablePart[];
  characters: number;
}

function facetsOf({ sealer }: Store, session: SessionRow): number[] {
  const { cwd, cwdKeys } = openDetails(sealer, session);
  const folders = [session.project_key, ...cwdKeys, ...(cwd ? [sealer.fingerprint(cwd[1])] : [])];
  return [
    facet('any'),
    facet('session', session.sid),
    facet('project', session.project_key),
    facet('client', session.client),
    ...folders.map((key) => facet('cwd', key)),
  ];
}

export function createIndexer(store: Store, index: SearchIndex, report: (message: string) => void) {
  const blind = createTermBlinder(store.dataKey);
  const terms = createTermSet();
  let budget = 0;

  async function finish(session: SessionRow, facets: number[], { parts, characters, ...place }: Draft): Promise<Chunk> {
    const callOf = await callsOfParts(store, session.sid, parts);
    const texts = new Set<string>();
    for (const part of parts) {
      const call = callOf(part);
      if (isRepeat(part, call)) continue;
      texts.add(part.text);
      terms.add(facet('role', part.role));
      if (part.role.startsWith('tool')) terms.add(facet('tool', call?.name ?? ''));
    }
    for (const text of texts) visitTerms(text, terms.add);
    for (const term of facets) terms.add(term);
    collectAfter(characters);
    return { ...place, terms: blind(session.owner, terms.take()) };
  }

  async function indexSession({ sid, cursor }: BehindSession): Promise<SessionUpdate | undefined> {
    const session = await store.db.selectFrom('sessions').selectAll().where('sid', '=', sid).executeTakeFirst();
    if (!session) return;
    const facets = facetsOf(store, session);
    const fromSeq = cursor?.openSeq ?? 0;
    const chunks: Chunk[] = [];
    let draft: Draft | undefined;
    let nextSeq = session.next_seq;

    reading: for await (const items of streamItems(store, sid, fromSeq, (damage) => report(damage.message))) {
      for (const { seq, item: packed } of items) {
        if (seq >= session.next_seq) break reading;
        const item = copyOf(packed);
        const parts = searchableParts(session.client, { seq, item });
        collectAfter(item.body.length);
        budget -= item.body.length;
        if (draft) draft.characters += item.body.length;
        if (parts.length === 0) continue;
        const at = Math.floor(item.at);
        const span = draft ? Math.max(draft.lastAt, at) - Math.min(draft.firstAt, at) : 0;
        if (draft && (draft.characters > CHUNK_CHARACTERS || span > MAX_CHUNK_SPAN_MS)) {
          chunks.push(await finish(session, facets, draft));
          draft = undefined;
          if (budget <= 0) {
            nextSeq = seq;
            break reading;
          }
        }
        draft ??= {
          session: sid,
          firstSeq: seq,
          lastSeq: seq,
          firstAt: at,
          lastAt: at,
          parts: [],
          characters: item.body.length,
        };
        draft.lastSeq = seq;
        draft.firstAt = Math.min(draft.firstAt, at);
        draft.lastAt = Math.max(draft.lastAt, at);
        for (const part of parts) draft.parts.push(part);
      }
    }
    if (draft) chunks.push(await finish(session, facets, draft));
    const openSeq = draft && draft.characters < CHUNK_CHARACTERS / 2 ? draft.firstSeq : nextSeq;
    return { fromSeq, chunks, cursor: { session: sid, nextSeq, openSeq, projectKey: session.project_key } };
  }

  async function indexOwner(owner: { id: number; revision: number }): Promise<boolean> {
    const indexed = await index.revision(owner.id);
    const updates: SessionUpdate[] = [];
    budget = STEP_CHARACTERS;
    for (const session of await sessionsBehind(store, index, owner.id)) {
      const update = await indexSession(session);
      if (update) updates.push(update);
      if (budget <= 0) break;
    }
    await index.write(owner.id, updates, budget > 0 ? owner.revision : indexed);
    return budget > 0;
  }

  /** Indexes a bounded amount. Returns whether that was all that had been committed when it began. */
  return async function step(): Promise<boolean> {
    let isDone = true;
    for (const owner of await ownersBehind(store, index)) {
      if (!(await index.alone(owner.id, () => indexOwner(owner)))) isDone = false;
    }
    return isDone;
  };
}
