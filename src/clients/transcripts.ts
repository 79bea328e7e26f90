import type { ClientName } from '../model/client.ts';
import type { JsonObject } from '../model/json.ts';
import type { Part } from '../model/part.ts';
import type { TranscriptMessage } from '../model/transcript.ts';
import * as claudeCode from './claude-code/transcript-content.ts';
import * as codex from './codex/transcript-content.ts';

const contents = { 'claude-code': claudeCode, codex };

export const partsOfEntry = (client: ClientName, entry: JsonObject): Part[] => contents[client].partsOf(entry);

export const messageOfEntry = (client: ClientName, entry: JsonObject): TranscriptMessage =>
  contents[client].messageOf(entry);
