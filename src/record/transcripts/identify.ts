import { basename, dirname, join } from 'node:path';
import { readEntry, transcriptFiles } from '../../clients/transcripts.ts';
import { CLIENT_NAMES, type ClientName } from '../../model/client.ts';
import type { JsonObject } from '../../model/json.ts';
import { agentOfStream, MAIN_STREAM, type Stream, timeOfEntry } from '../../model/transcript.ts';
import { FILE_START, linesOf, type Position } from './lines.ts';
import { parseEntry } from './parse-line.ts';

export interface Identity {
  client: ClientName;
  stream: Stream;
  /** The file has the name that its client gave it, so all of it is this one stream. */
  isNamed: boolean;
  /** The first time and folder that its lines give. */
  firstAt?: number;
  cwd?: string;
}

/** A file that has not said what it is by then is no transcript. */
const MAX_LEADING_LINES = 2000;
const MAX_AGENT_DEPTH = 10;

const stemOf = (path: string) => basename(path).replace(/\.jsonl.*$/, '');

async function* entriesOf(path: string, from: Position, mayMatter = (_text: string) => true) {
  for await (const lines of linesOf(path, from)) {
    for (const { text } of lines) if (mayMatter(text)) yield parseEntry(text)?.entry ?? {};
  }
}

/** A resumed session's file can open with lines that still carry the id of the session before it. */
async function isNamedForLaterLine(path: string, client: ClientName): Promise<boolean> {
  const quoted = JSON.stringify(stemOf(path));
  for await (const entry of entriesOf(path, FILE_START, (text) => text.includes(quoted))) {
    if (transcriptFiles[client].streamOf(entry, '')?.sessionId === stemOf(path)) return true;
  }
  return false;
}

/** A parent's file lies beside its child's, or in an earlier day's folder. */
function findRelative(path: string, namePart: string): string | undefined {
  const isParent = (candidate: string) => basename(candidate).includes(namePart);
  const isFiledByDate = /\/\d{4}\/\d\d\/\d\d$/.test(dirname(path));
  const [cwd, pattern] = isFiledByDate ? [join(path, '../../../..'), '*/*/*/*'] : [dirname(path), '*'];
  return Iterator.from(new Bun.Glob(pattern).scanSync({ cwd, absolute: true })).find(isParent);
}

async function announcedBy(entry: JsonObject, path: string, depth: number): Promise<Identity | undefined> {
  for (const client of CLIENT_NAMES) {
    const stream = transcriptFiles[client].streamOf(entry, basename(path));
    if (!stream) continue;
    const parentName = depth < MAX_AGENT_DEPTH ? transcriptFiles[client].parentFileOf?.(entry) : undefined;
    const parentPath = parentName && findRelative(path, parentName);
    const parent = parentPath ? await identify(parentPath, FILE_START, depth + 1) : undefined;
    if (parent) stream.sessionId = parent.stream.sessionId;
    return { client, stream, isNamed: stemOf(path).endsWith(agentOfStream(stream.name) ?? stream.sessionId) };
  }
}

/** Tells from the content whose lines begin at this position. */
export async function identify(path: string, from = FILE_START, depth = 0): Promise<Identity | undefined> {
  let identity: Identity | undefined;
  let firstAt: number | undefined;
  let cwd: string | undefined;
  let count = 0;
  const state = {};
  for await (const entry of entriesOf(path, from)) {
    identity ??= await announcedBy(entry, path, depth);
    firstAt ??= timeOfEntry(entry);
    const facts = identity ? readEntry(identity.client, identity.stream, state, entry, 0).facts : [];
    for (const fact of facts) if (fact.kind === 'session') cwd ??= fact.cwd;
    if ((cwd && firstAt) || ++count === MAX_LEADING_LINES) break;
  }
  if (!identity) return;
  const mayBeResumed = !identity.isNamed && identity.stream.name === MAIN_STREAM && from.offset === 0;
  if (mayBeResumed && (await isNamedForLaterLine(path, identity.client))) {
    return { ...identity, stream: { sessionId: stemOf(path), name: MAIN_STREAM }, isNamed: true, firstAt, cwd };
  }
  return { ...identity, firstAt, cwd };
}
