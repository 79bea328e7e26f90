// Where Claude Code keeps its transcripts, and which stream each holds.
import { agentStream, MAIN_STREAM } from '../../model/transcript.ts';
import type { TranscriptFiles } from '../transcript-files.ts';
import { asId } from '../transcript-reading.ts';

const SIDE_REQUESTS = 'model-calls';
const IN_SESSION_FOLDER = /^(.+)\/(subagents|tool-results)\/(.+)$/s;

export const claudeCodeFiles: TranscriptFiles = {
  folders: ['projects'],

  companionAt(path) {
    const [, sessionFolder, folder, name = ''] = IN_SESSION_FOLDER.exec(path) ?? [];
    if (!sessionFolder) return;
    const main = `${sessionFolder}.jsonl`;
    if (folder === 'tool-results') return { kind: 'output', main };
    return name.endsWith('.meta.json')
      ? { kind: 'about', main, of: path.replace(/\.meta\.json$/, '.jsonl') }
      : { kind: 'lines', main, about: path.replace(/\.\w+$/, '.meta.json') };
  },

  streamOf(entry) {
    const [sessionId, agentId] = [asId(entry.sessionId), asId(entry.agentId)];
    if (!sessionId || typeof entry.type !== 'string') return;
    if (!agentId || entry.isSidechain === false) return { sessionId, name: MAIN_STREAM };
    return { sessionId, name: agentId === SIDE_REQUESTS ? SIDE_REQUESTS : agentStream(agentId) };
  },

  // A subagent's lines can lie in its parent's file, so only another session is another stream.
  leaves: (stream, entry) =>
    stream.name === MAIN_STREAM && (asId(entry.sessionId) ?? stream.sessionId) !== stream.sessionId,
};
