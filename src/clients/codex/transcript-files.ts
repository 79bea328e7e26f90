// Where Codex keeps its rollouts, and which stream each holds.
import { asObject, type JsonObject } from '../../model/json.ts';
import { agentStream, MAIN_STREAM } from '../../model/transcript.ts';
import type { TranscriptFiles } from '../transcript-files.ts';
import { asId } from '../transcript-reading.ts';

const THREAD_IN_NAME = /^rollout-.*?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl/;

/** The line that opens a thread. In the earliest rollouts it has no type. */
export function headerOf(entry: JsonObject): JsonObject | undefined {
  if (entry.type === 'session_meta') return asObject(entry.payload);
  return entry.type === undefined && entry.id && entry.timestamp && 'instructions' in entry ? entry : undefined;
}

export const spawnOf = (header: JsonObject): JsonObject | undefined =>
  asObject(asObject(asObject(header.source)?.subagent)?.thread_spawn);

export const parentThreadOf = (header: JsonObject): string | undefined =>
  asId(header.parent_thread_id) ?? asId(spawnOf(header)?.parent_thread_id);

export const codexFiles: TranscriptFiles = {
  folders: ['sessions', 'archived_sessions'],

  streamOf(entry, fileName) {
    const header = headerOf(entry);
    // The file's name stands in for an opening line that is damaged.
    const threadId = header ? asId(header.id) : entry.payload && THREAD_IN_NAME.exec(fileName)?.[1];
    if (typeof threadId !== 'string') return;
    const parent = header && parentThreadOf(header);
    if (!parent) return { sessionId: threadId, name: MAIN_STREAM };
    const root = asId(header.session_id);
    return { sessionId: root && root !== threadId ? root : parent, name: agentStream(threadId) };
  },

  // Older versions name only a subagent's parent, which can be a subagent too.
  parentFileOf(entry) {
    const header = headerOf(entry);
    const isNested = header && !header.session_id && Number(spawnOf(header)?.depth) > 1;
    return isNested ? `${parentThreadOf(header)}.jsonl` : undefined;
  },

  // A fork copies its ancestors' opening lines right after its own. Anywhere else, such a line opens another thread.
  leaves(stream, entry, previous) {
    const threadId = asId(headerOf(entry)?.id);
    const isOwn = !threadId || threadId === stream.sessionId || agentStream(threadId) === stream.name;
    return !isOwn && !(previous && headerOf(previous));
  },
};
