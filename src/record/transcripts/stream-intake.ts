/**
 * Gathers one stream's lines into parcels, each with the cursor that follows it.
 *
 * A file that does not continue the saved cursor has shrunk, was rewritten, or is another copy. It is read from its
 * start, and a line counts as new only when the archive has fewer of it than the file. The cursor has no `last` line
 * until such a reading ends, so one that is interrupted starts over.
 */
import type { ClientName } from '../../model/client.ts';
import type { Item, SessionRecord } from '../../model/item.ts';
import { type Stream, timeOfEntry } from '../../model/transcript.ts';
import type { Redactor } from '../../privacy/redactor.ts';
import { packItems } from '../../store/block-format.ts';
import type { Cursor, DamagedLine } from '../../store/sources.ts';
import { collectAfter } from '../collect-after.ts';
import { createSketcher } from '../housekeeping/sketch.ts';
import { type Capture, underCapture } from '../policy.ts';
import type { FoundFile } from './discovery.ts';
import type { Line, Position } from './lines.ts';
import { damageOf, hashOfLine, type Parsed } from './parse-line.ts';
import type { Piece } from './protocol.ts';
import { readingOf } from './reading-of.ts';

const PARCEL_BYTES = 256 * 1024;
/** Bounds the main thread's work on a parcel of very short lines. */
const PARCEL_RECORDS = 400;
/** Further damaged lines of a stream are only counted. */
const MAX_LISTED_DAMAGE = 100;

export interface OpenStream {
  client: ClientName;
  stream: Stream;
  cursor: Cursor;
  project?: string;
  redactor: Redactor;
  capture: Capture;
}

export function parcelOf({ client, stream, project }: OpenStream, records: SessionRecord[]): Piece['parcel'] {
  const packed = records.length > 0 ? packItems(records.map((record) => record.item)) : undefined;
  // The commit reads no body but a prompt's, which gives the session its title.
  for (const { item, facts } of records)
    if (!facts.some((fact) => fact.kind === 'message' && fact.role === 'user')) item.body = '';
  collectAfter(packed?.rawBytes ?? 0);
  return { sessionId: stream.sessionId, client, project, records, packed };
}

export class StreamIntake {
  #records: SessionRecord[] = [];
  #damage: DamagedLine[] = [];
  #characters = 0;
  #last?: Line;
  #hasAdded = false;
  readonly #archived?: Map<string, number>;
  readonly #sketcher?: ReturnType<typeof createSketcher>;

  /** `start` is where the stream begins in the file. Give `archived` when the file is read again from there. */
  constructor(
    readonly open: OpenStream,
    readonly file: FoundFile,
    readonly start: Position,
    archived?: string[],
  ) {
    if (open.cursor.step === 0 && open.capture === 'content') this.#sketcher = createSketcher();
    if (!archived) return;
    this.#archived = new Map();
    for (const hash of archived) this.#archived.set(hash, (this.#archived.get(hash) ?? 0) + 1);
    open.cursor.damaged = 0;
  }

  get isFull(): boolean {
    return this.#characters >= PARCEL_BYTES || this.#records.length >= PARCEL_RECORDS;
  }

  addDamage(line: Line): void {
    this.#last = line;
    if (++this.open.cursor.damaged > MAX_LISTED_DAMAGE) return;
    this.#damage.push({ file: this.file.path, line: line.number, reason: damageOf(line.text) });
  }

  add(line: Line, parsed: Parsed): void {
    const { client, stream, cursor, project, redactor, capture } = this.open;
    this.#last = line;
    const body = redactor.json(parsed.text);
    collectAfter(body.length);
    if (this.#isArchived(body)) return;
    const entry = body === parsed.text ? parsed.entry : JSON.parse(body);
    collectAfter(body.length);
    cursor.at = timeOfEntry(entry) ?? cursor.at;
    const { facts } = readingOf(client, stream, cursor.state, entry, cursor.at);
    const item: Item = { kind: 'entry', name: stream.name, at: cursor.at, body };
    if (project && facts.some((fact) => fact.kind === 'session' && fact.cwd)) item.meta = { project };
    const [record] = underCapture(capture, [{ sessionId: stream.sessionId, client, item, facts }]);
    if (!record) return;
    this.#sketcher?.add(this.#records.length, record, entry);
    this.#records.push(record);
    this.#characters += body.length;
    this.#hasAdded = true;
  }

  #isArchived(body: string): boolean {
    if (!this.#archived) return false;
    const hash = hashOfLine(body);
    const left = this.#archived.get(hash);
    if (!left) return false;
    if (left > 1) this.#archived.set(hash, left - 1);
    else this.#archived.delete(hash);
    return true;
  }

  /** What has gathered since the last call. */
  take(isEnd: boolean): Piece {
    const { stream, cursor } = this.open;
    const last = this.#last;
    // An older copy must not pull the cursor back, or the full file would repeat what follows it.
    const isOlderCopy = this.#archived?.size && !this.#hasAdded;
    if (!last || (isOlderCopy && this.#damage.length === 0)) return {};
    cursor.step++;
    cursor.file = { size: this.file.size, modifiedAt: this.file.modifiedAt };
    const [offset, number] = [last.offset - this.start.offset, last.number - this.start.number];
    const isSettled = !this.#archived || (isEnd && !isOlderCopy);
    cursor.last = isSettled ? { offset, number, hash: hashOfLine(last.text) } : undefined;
    const source = { stream, cursor: structuredClone(cursor), damage: this.#damage };
    const piece = { chunks: this.#sketcher?.take(), parcel: parcelOf(this.open, this.#records), source };
    [this.#records, this.#damage, this.#characters] = [[], [], 0];
    if (isSettled) this.#last = undefined;
    return piece;
  }
}
