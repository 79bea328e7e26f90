// Reads one file of any kind, in the Worker.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { transcriptFiles } from '../../clients/transcripts.ts';
import type { JsonObject } from '../../model/json.ts';
import { aboutStream, agentOfStream, type Stream } from '../../model/transcript.ts';
import type { Cursor } from '../../store/sources.ts';
import { readOutputFile } from '../output-file.ts';
import type { FoundFile } from './discovery.ts';
import { type Identity, identify } from './identify.ts';
import { FILE_START, type Line, linesOf, type Position } from './lines.ts';
import { hashOfLine, parseEntry, rescueEntry } from './parse-line.ts';
import type { Piece } from './protocol.ts';
import { type OpenStream, parcelOf, StreamIntake } from './stream-intake.ts';

export interface Outlet {
  /** Undefined when the privacy settings keep this session out. `at` is the time of lines that have none. */
  open(identity: Identity, at: number): Promise<OpenStream | undefined>;
  archivedLines(stream: Stream): Promise<string[]>;
  /** Waits while the main thread is behind. `offset` is how far the file has been read. */
  send(piece: Piece, offset: number): Promise<void>;
}

/** A large output is archived once, so its writer gets this long to finish. */
const SETTLE_MS = 300;
const MAX_DESCRIPTION_BYTES = 1024 * 1024;

/** The cursor's last line, if this file has it in the same place. */
async function resumePoint(
  { path, size, modifiedAt }: FoundFile,
  start: Position,
  { last, file }: Cursor,
): Promise<Line | undefined> {
  if (!last || (file?.size === size && file.modifiedAt !== modifiedAt)) return;
  for await (const [line] of linesOf(path, {
    offset: start.offset + last.offset,
    number: start.number + last.number,
  })) {
    return line && hashOfLine(line.text) === last.hash ? line : undefined;
  }
}

/** Returns where another stream begins, if the file holds several. */
async function readStream(
  file: FoundFile,
  identity: Identity,
  start: Position,
  outlet: Outlet,
): Promise<Position | undefined> {
  const { client, stream, isNamed, firstAt } = identity;
  const open = await outlet.open(identity, firstAt ?? Math.floor(file.modifiedAt));
  if (!open && isNamed) return;
  const resumed = open && (await resumePoint(file, start, open.cursor));
  const archived = open?.cursor.step && !resumed ? await outlet.archivedLines(stream) : undefined;
  const intake = open && new StreamIntake(open, file, start, archived);
  let previous: JsonObject | undefined;
  let next: Position | undefined;

  reading: for await (const lines of linesOf(file.path, resumed ?? start)) {
    for (const line of lines) {
      const whole = parseEntry(line.text);
      if (line.offset !== resumed?.offset) {
        if (!whole && line.isOpen) break;
        if (!whole) intake?.addDamage(line);
        else if (
          !isNamed &&
          line.offset > start.offset &&
          transcriptFiles[client].leaves(stream, whole.entry, previous)
        ) {
          next = line;
          break reading;
        }
        const parsed = whole ?? rescueEntry(line.text);
        if (parsed) intake?.add(line, parsed);
        if (intake?.isFull) await outlet.send(intake.take(false), line.offset);
      }
      previous = whole?.entry;
    }
  }
  if (intake) await outlet.send(intake.take(true), next?.offset ?? file.size);
  return next;
}

async function readLines(file: FoundFile, outlet: Outlet, cwd: string | undefined): Promise<boolean> {
  for (let start: Position | undefined = FILE_START; start;) {
    const identity = await identify(file.path, start);
    if (!identity) return start !== FILE_START;
    start = await readStream(file, { ...identity, cwd: cwd ?? identity.cwd }, start, outlet);
  }
  return true;
}

const identifyIfPresent = (path: string) => (existsSync(path) ? identify(path) : undefined);

async function readDescription(file: FoundFile, of: string, outlet: Outlet, cwd: string | undefined): Promise<boolean> {
  const lines = await identifyIfPresent(of);
  const agentId = lines && agentOfStream(lines.stream.name);
  const entry = parseEntry(
    await Bun.file(file.path)
      .slice(0, MAX_DESCRIPTION_BYTES)
      .text()
      .then((text) => text.trim()),
  )?.entry;
  if (!lines?.firstAt || !agentId || !entry) return false;
  const stream = { sessionId: lines.stream.sessionId, name: aboutStream(agentId) };
  const open = await outlet.open({ ...lines, stream, cwd: cwd ?? lines.cwd }, lines.firstAt);
  const text = JSON.stringify(entry);
  if (!open || open.cursor.last?.hash === hashOfLine(text)) return true;
  const intake = new StreamIntake(open, file, FILE_START);
  intake.add({ ...FILE_START, text, isOpen: false }, { entry, text });
  await outlet.send(intake.take(true), file.size);
  return true;
}

async function readOutput(file: FoundFile, main: Identity | undefined, outlet: Outlet): Promise<boolean> {
  if (!main?.firstAt) return false;
  const open = await outlet.open(main, main.firstAt);
  if (open?.capture !== 'content') return true;
  await Bun.sleep(Math.max(0, Math.min(SETTLE_MS, file.modifiedAt + SETTLE_MS - Date.now())));
  const item = readOutputFile(file.path, [dirname(dirname(file.path))], open.redactor, main.firstAt);
  // Images and documents that a tool fetched are no text, and cannot be redacted.
  if (!item || item.body.includes('\0')) return true;
  const record = { sessionId: main.stream.sessionId, client: main.client, item, facts: [] };
  await outlet.send({ parcel: parcelOf(open, [record]) }, file.size);
  return true;
}

/** False when the file does not say which session it belongs to, or not yet. */
export async function readFile(file: FoundFile, outlet: Outlet): Promise<boolean> {
  const { companion } = file;
  // A subagent may work in another folder, but its session's project is the one that the main thread began in.
  const main = companion && (await identifyIfPresent(companion.main));
  if (companion?.kind === 'output') return readOutput(file, main, outlet);
  if (companion?.kind === 'about') return readDescription(file, companion.of, outlet, main?.cwd);
  return readLines(file, outlet, main?.cwd);
}
