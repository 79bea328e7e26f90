/**
 * The transcript reader has each line parsed, so on a stream's first reading it makes the chunks too, and spares the
 * indexer opening and parsing them again. A sketch is only a short cut: without it the indexer reads the archive.
 */
import type { SessionRecord } from '../../model/item.ts';
import type { JsonObject } from '../../model/json.ts';
import type { PlacedRecord } from '../../store/merge/batch.ts';
import { searchableParts } from '../../store/searchable-parts.ts';
import { chunkOf, createChunker, type Draft, type PlainChunk } from './chunker.ts';

/** The chunks of a session's items from `fromSeq` up to `nextSeq`. Their own seqs count from `fromSeq`. */
export interface Sketch {
  session: number;
  fromSeq: number;
  nextSeq: number;
  chunks: PlainChunk[];
}

/** For one stream. */
export function createSketcher() {
  const chunker = createChunker();
  const tools = new Map<string | undefined, string>();
  let chunks: PlainChunk[] = [];
  const finish = (draft?: Draft) => draft && chunks.push(chunkOf(draft, ({ callId }) => tools.get(callId) ?? ''));

  return {
    /** `seq` is the record's place in its parcel. */
    add(seq: number, { client, item, facts }: SessionRecord, entry: JsonObject): void {
      for (const fact of facts) if (fact.kind === 'call' && fact.name) tools.getOrInsert(fact.callId, fact.name);
      finish(chunker.add(item.body.length, searchableParts(client, { seq, item }, entry)));
    },
    /** Ends a parcel. */
    take(): PlainChunk[] {
      finish(chunker.take());
      const taken = chunks;
      chunks = [];
      return taken;
    },
  };
}

/** Nothing unless the records were stored whole and as they were, in a session where no hook repeats them. */
export function placeSketch(
  chunks: PlainChunk[],
  records: SessionRecord[],
  places: Map<SessionRecord, PlacedRecord>,
): Sketch | undefined {
  const first = records[0] && places.get(records[0]);
  if (!first || first.session.row.hook_count > 0 || !records.every((record) => places.has(record))) return;
  return { session: first.session.row.sid, fromSeq: first.seq, nextSeq: first.seq + records.length, chunks };
}
