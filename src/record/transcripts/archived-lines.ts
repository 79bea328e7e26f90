import type { Stream } from '../../model/transcript.ts';
import { streamItems } from '../../store/archive.ts';
import { sessionRowOf } from '../../store/session-row.ts';
import type { Store } from '../../store/store.ts';
import { hashOfLine } from './parse-line.ts';

/** The hash of each line that the archive has of this stream. The lines of a damaged block count as missing. */
export async function archivedLines(store: Store, owner: number, stream: Stream): Promise<string[]> {
  const session = await sessionRowOf(store, owner, stream.sessionId);
  const hashes: string[] = [];
  if (!session) return hashes;
  for await (const items of streamItems(store, session.sid, 0, () => {})) {
    for (const { item } of items)
      if (item.kind === 'entry' && item.name === stream.name) hashes.push(hashOfLine(item.body));
    await new Promise(setImmediate);
  }
  return hashes;
}
