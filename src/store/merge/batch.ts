import type { Fact } from '../../model/fact.ts';
import type { Item, SessionRecord } from '../../model/item.ts';
import { MAX_ID_CHARACTERS } from '../../model/limits.ts';
import type { Sealer } from '../../privacy/sealer.ts';
import { Counts } from '../counts.ts';
import type { Transaction } from '../engine.ts';
import { labelPlace } from '../labels.ts';
import { openDetails, type SessionDetails } from '../session-details.ts';
import type { SessionRow } from '../tables.ts';

export interface OpenSession {
  row: SessionRow;
  details: SessionDetails;
}

/** A record that has been given its place in a session. */
export interface PlacedRecord {
  session: OpenSession;
  seq: number;
  record: SessionRecord;
}

export interface Stated<Kind extends Fact['kind']> {
  session: OpenSession;
  seq: number;
  item: Item;
  fact: Extract<Fact, { kind: Kind }>;
}

/** A name for a readable column: bounded, and without the NUL that PostgreSQL refuses. */
export const columnText = (text: string): string =>
  text.slice(0, MAX_ID_CHARACTERS).replaceAll('\0', '').toWellFormed();
export const optionalText = (text: string | undefined): string | null => (text === undefined ? null : columnText(text));

/** What the merges of one transaction share. All of it belongs to one owner, whose other writers wait. */
export class Batch {
  readonly counts: Counts;
  /** By sid. Each is saved at the end. */
  readonly sessions = new Map<number, OpenSession>();
  readonly placed: PlacedRecord[] = [];
  readonly #facts: Record<Fact['kind'], Stated<Fact['kind']>[]> = {
    session: [],
    state: [],
    agent: [],
    run: [],
    call: [],
    message: [],
    response: [],
    total: [],
  };
  #sorted = 0;
  readonly #keys = new Map<string, number>();
  readonly #labels = new Map<number, string>();

  constructor(
    readonly tx: Transaction,
    readonly sealer: Sealer,
    readonly owner: number,
    readonly revision: number,
  ) {
    this.counts = new Counts(owner);
  }

  keyOf(text: string): number {
    return this.#keys.getOrInsertComputed(text, this.sealer.fingerprint);
  }

  optionalKey(text: string | undefined): number | null {
    return text === undefined ? null : this.keyOf(text);
  }

  /** Like `keyOf`, for a text that queries must be able to get back. */
  label(text: string): number {
    const key = this.keyOf(text);
    this.#labels.set(key, text);
    return key;
  }

  open(row: SessionRow): OpenSession {
    return this.sessions.getOrInsertComputed(row.sid, () => ({ row, details: openDetails(this.sealer, row) }));
  }

  async openBySid(sids: Iterable<number>): Promise<void> {
    const missing = [...new Set(sids)].filter((sid) => !this.sessions.has(sid)).map((sid) => [sid]);
    for (const row of await this.tx.find('sessions', ['sid'], missing)) this.open(row);
  }

  session(sid: number): OpenSession {
    const session = this.sessions.get(sid);
    if (!session) throw new Error(`Session ${sid} has rows but is missing itself.`);
    return session;
  }

  stated<Kind extends Fact['kind']>(kind: Kind): readonly Stated<Kind>[] {
    // Each merge asks for its own kind, so the facts are sorted out once.
    for (const { session, seq, record } of this.placed.slice(this.#sorted)) {
      for (const fact of record.facts) this.#facts[fact.kind].push({ session, seq, item: record.item, fact });
    }
    this.#sorted = this.placed.length;
    return this.#facts[kind] as unknown as Stated<Kind>[];
  }

  async saveLabels(): Promise<void> {
    const { owner, sealer, tx } = this;
    const keys = [...this.#labels.keys()].map((key) => [owner, key]);
    for (const known of await tx.find('labels', ['owner', 'key'], keys)) this.#labels.delete(known.key);
    const rows = [...this.#labels].map(([key, text]) => {
      return { owner, key, sealed: sealer.seal(labelPlace(owner, key), Buffer.from(text)) };
    });
    await tx.put('labels', rows);
  }
}

/** Rows by session and key. */
export class Keyed<Key extends string | number, Value> {
  readonly #sessions = new Map<number, Map<Key, Value>>();

  get(session: number, key: Key): Value | undefined {
    return this.#sessions.get(session)?.get(key);
  }

  set(session: number, key: Key, value: Value): Value {
    this.#sessions.getOrInsertComputed(session, () => new Map()).set(key, value);
    return value;
  }

  values(): Value[] {
    return [...this.#sessions.values()].flatMap((rows) => [...rows.values()]);
  }
}

/** The pairs, each once. */
export function distinct<Key extends string | number>(pairs: [session: number, key: Key][]): [number, Key][] {
  const seen = new Keyed<Key, [number, Key]>();
  for (const pair of pairs) seen.set(pair[0], pair[1], pair);
  return seen.values();
}
