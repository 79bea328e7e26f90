/**
 * Follows each session's seq from its cursor. A live session's last chunk is made again until it is half full, so that
 * the index is the same size whether items came one by one or all at once.
 */
import { createTermBlinder } from '../../privacy/term-blinder.ts';
import { streamItems } from '../../store/archive.ts';
import { copyOf } from '../../store/block-format.ts';
import { type BehindSession, ownersBehind, sessionsBehind } from '../../store/index-backlog.ts';
import type { SearchIndex, SessionUpdate } from '../../store/search-index.ts';
import { callsOfParts, facet, isRepeat, searchableParts } from '../../store/searchable-parts.ts';
import { openDetails } from '../../store/session-details.ts';
import type { Store } from '../../store/store.ts';
import type { SessionRow } from '../../store/tables.ts';
import { collectAfter } from '../collect-after.ts';
import { chunkOf, createChunker, type Draft, type PlainChunk } from './chunker.ts';
import type { Sketch } from './sketch.ts';

/** One transaction. After it the most recently active session goes first again, so live events overtake an import. */
const STEP_CHARACTERS = 24 * 1024 * 1024;

type Stretch = Omit<Sketch, 'session'>;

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

/** As much as the sketches cover from the cursor on, without a hole. */
function sketchedStretch({ cursor }: BehindSession, sketches: Sketch[] = []): Stretch | undefined {
  const fromSeq = cursor?.nextSeq ?? 0;
  const stretch: Stretch = { fromSeq, nextSeq: fromSeq, chunks: [] };
  for (const { fromSeq: start, nextSeq, chunks } of sketches) {
    if (start !== stretch.nextSeq) continue;
    stretch.nextSeq = nextSeq;
    for (const chunk of chunks)
      stretch.chunks.push({ ...chunk, firstSeq: start + chunk.firstSeq, lastSeq: start + chunk.lastSeq });
  }
  return stretch.nextSeq > fromSeq ? stretch : undefined;
}

export function createIndexer(store: Store, index: SearchIndex, report: (message: string) => void) {
  const blind = createTermBlinder(store.dataKey);
  let budget = 0;

  async function finish(sid: number, draft: Draft): Promise<PlainChunk> {
    const callOf = await callsOfParts(store, sid, draft.parts);
    const parts = draft.parts.filter((part) => !isRepeat(part, callOf(part)));
    return chunkOf({ ...draft, parts }, (part) => callOf(part)?.name ?? '');
  }

  async function readStretch({ sid, client, next_seq }: SessionRow, fromSeq: number): Promise<Stretch> {
    const chunker = createChunker();
    const chunks: PlainChunk[] = [];
    reading: for await (const items of streamItems(store, sid, fromSeq, (damage) => report(damage.message))) {
      for (const { seq, item: packed } of items) {
        if (seq >= next_seq) break reading;
        const item = copyOf(packed);
        const ended = chunker.add(item.body.length, searchableParts(client, { seq, item }));
        collectAfter(item.body.length);
        budget -= item.body.length;
        if (!ended) continue;
        chunks.push(await finish(sid, ended));
        if (budget <= 0) return { fromSeq, nextSeq: seq, chunks };
      }
    }
    const last = chunker.take();
    if (last) chunks.push(await finish(sid, last));
    return { fromSeq, nextSeq: next_seq, chunks };
  }

  function updateOf(session: SessionRow, { fromSeq, nextSeq, chunks }: Stretch): SessionUpdate {
    const { sid, owner, project_key: projectKey } = session;
    const facets = facetsOf(store, session);
    const last = chunks.at(-1);
    const openSeq = last?.isSmall && nextSeq === session.next_seq ? last.firstSeq : nextSeq;
    return {
      fromSeq,
      chunks: chunks.map((chunk) => ({ ...chunk, session: sid, terms: blind(owner, chunk.terms, facets) })),
      cursor: { session: sid, nextSeq, openSeq, projectKey },
    };
  }

  async function indexOwner(owner: { id: number; revision: number }, sketches: Sketch[]): Promise<boolean> {
    const indexed = await index.revision(owner.id);
    const sketchesOf = Map.groupBy(sketches, (sketch) => sketch.session);
    const updates: SessionUpdate[] = [];
    let isDone = true;
    budget = STEP_CHARACTERS;
    for (const behind of await sessionsBehind(store, index, owner.id)) {
      const sketched = sketchedStretch(behind, sketchesOf.get(behind.sid));
      if (!sketched && budget <= 0) {
        isDone = false;
        continue;
      }
      const [session] = await store.find('sessions', ['sid'], [[behind.sid]]);
      if (!session) continue;
      const stretch = sketched ?? (await readStretch(session, behind.cursor?.openSeq ?? 0));
      updates.push(updateOf(session, stretch));
      if (stretch.nextSeq < (behind.cursor?.nextSeq ?? 0) + behind.items) isDone = false;
    }
    await index.write(owner.id, updates, isDone ? owner.revision : indexed);
    return isDone;
  }

  /** Indexes a bounded amount. Returns whether that was all that had been committed when it began. */
  return async function step(sketches: Sketch[] = []): Promise<boolean> {
    let isDone = true;
    for (const owner of await ownersBehind(store, index)) {
      if (!(await index.alone(owner.id, () => indexOwner(owner, sketches)))) isDone = false;
    }
    return isDone;
  };
}
