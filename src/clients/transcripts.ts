import { join } from 'node:path';
import type { ClientName } from '../model/client.ts';
import type { JsonObject } from '../model/json.ts';
import type { Part } from '../model/part.ts';
import type { ReaderState, Reading, Stream, TranscriptMessage } from '../model/transcript.ts';
import { claudeCodeContent } from './claude-code/transcript-content.ts';
import { claudeCodeFiles } from './claude-code/transcript-files.ts';
import { read as readClaudeCode } from './claude-code/transcript-reader.ts';
import { codexContent } from './codex/transcript-content.ts';
import { codexFiles } from './codex/transcript-files.ts';
import { read as readCodex } from './codex/transcript-reader.ts';

const contents = { 'claude-code': claudeCodeContent, codex: codexContent };
const readers = { 'claude-code': readClaudeCode, codex: readCodex };
export const transcriptFiles = { 'claude-code': claudeCodeFiles, codex: codexFiles };

export const transcriptFolders = (client: ClientName, clientFolder: string): string[] =>
  transcriptFiles[client].folders.map((name) => join(clientFolder, name));

/** What the next line of a stream says. It changes `state`, and uses nothing else, so the archive can be read again. */
export const readEntry = (
  client: ClientName,
  stream: Stream,
  state: ReaderState,
  entry: JsonObject,
  at: number,
): Reading => readers[client](stream, state, entry, at);

export const partsOfEntry = (client: ClientName, entry: JsonObject): Part[] => contents[client].partsOf(entry);

export const messageOfEntry = (client: ClientName, entry: JsonObject): TranscriptMessage =>
  contents[client].messageOf(entry);
