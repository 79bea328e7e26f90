/**
 * A block is zstd of one line of JSON, `[[kind, name, at, bytes, meta?], …]`, followed by the items' bodies end to end.
 * Packing needs no key and no seq, so a Worker can do it.
 */
import type { Item, ItemMeta } from '../model/item.ts';

type Head = [kind: Item['kind'], name: string, at: number, bytes: number, meta?: ItemMeta];

export interface Packed {
  bytes: Uint8Array;
  rawBytes: number;
}

/** A block before it is compressed, after `prefix`. */
export function joinItems(items: Item[], prefix = ''): Packed {
  let rawBytes = 0;
  const heads = items.map(({ kind, name, at, body, meta }): Head => {
    const bytes = Buffer.byteLength(body);
    rawBytes += bytes;
    return meta ? [kind, name, at, bytes, meta] : [kind, name, at, bytes];
  });
  const header = `${prefix}${JSON.stringify(heads)}\n`;
  const raw = Buffer.allocUnsafe(Buffer.byteLength(header) + rawBytes);
  let offset = raw.write(header);
  for (const { body } of items) offset += raw.write(body, offset);
  return { bytes: raw, rawBytes };
}

export function packItems(
  items: Item[],
  compress = (raw: Uint8Array): Uint8Array => Bun.zstdCompressSync(raw, { level: 1 }),
): Packed {
  const { bytes, rawBytes } = joinItems(items);
  return { bytes: compress(bytes), rawBytes };
}

/** A body is decoded when it is read, since most readers want a few items of a block. */
class PackedItem implements Item {
  readonly kind: Item['kind'];
  readonly name: string;
  readonly at: number;
  readonly meta?: ItemMeta;
  readonly #raw: Buffer;
  readonly #start: number;
  readonly #end: number;

  constructor([kind, name, at, bytes, meta]: Head, raw: Buffer, start: number) {
    this.kind = kind;
    this.name = name;
    this.at = at;
    this.meta = meta;
    this.#raw = raw;
    this.#start = start;
    this.#end = start + bytes;
  }

  get body(): string {
    return this.#raw.toString('utf8', this.#start, this.#end);
  }
}

/** The items share the block's memory, and `body` is a getter: `copyOf` one to keep, spread or send it. */
export function unpackItems(packed: Uint8Array): Item[] {
  return itemsIn(Bun.zstdDecompressSync(packed));
}

/** The same, for a block that was not compressed. */
export function itemsIn(raw: Buffer): Item[] {
  let offset = raw.indexOf(10) + 1;
  const heads: Head[] = JSON.parse(raw.toString('utf8', 0, offset));
  return heads.map((head) => {
    const item = new PackedItem(head, raw, offset);
    offset += head[3];
    return item;
  });
}

export const copyOf = ({ kind, name, at, meta, body }: Item): Item => ({ kind, name, at, meta, body });

export function encodeSeqs(seqs: number[]): string {
  const runs: [number, number][] = [];
  for (const seq of seqs) {
    const last = runs.at(-1);
    if (last?.[1] === seq - 1) last[1] = seq;
    else runs.push([seq, seq]);
  }
  return runs.map((run) => run.join('-')).join(',');
}

export const decodeRuns = (text: string) =>
  text.split(',').map((run) => run.split('-').map(Number) as [first: number, last: number]);

export const decodeSeqs = (text: string): number[] =>
  decodeRuns(text).flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset));
