import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { MAX_BODY_BYTES } from '../../model/limits.ts';
import { collectAfter } from '../collect-after.ts';

export const MAX_LINE_BYTES = MAX_BODY_BYTES;
/** Most reads want a file's first line or its newest few, so chunks start small. */
const FIRST_CHUNK_BYTES = 16 * 1024;
const MAX_CHUNK_BYTES = 512 * 1024;
const NEWLINE = 10;

export interface Position {
  /** In bytes, after decompression. */
  offset: number;
  /** From 1. */
  number: number;
}
export const FILE_START: Position = { offset: 0, number: 1 };

export interface Line extends Position {
  /** Without the white space or byte-order mark around it. Empty when the line is over the limit. */
  text: string;
  /** No newline follows yet, so the client may still be writing it. */
  isOpen: boolean;
}

function* plainChunks(path: string, offset: number): Generator<Buffer> {
  const descriptor = openSync(path, 'r');
  try {
    for (let size = FIRST_CHUNK_BYTES; ; size = Math.min(size * 4, MAX_CHUNK_BYTES)) {
      const chunk = Buffer.allocUnsafe(size);
      const length = readSync(descriptor, chunk, 0, size, offset);
      if (length === 0) return;
      offset += length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

async function* unpackedChunks(path: string, offset: number): AsyncGenerator<Buffer> {
  const { createZstdDecompress } = await import('node:zlib');
  const unpacked = pipeline(createReadStream(path), createZstdDecompress({ chunkSize: MAX_CHUNK_BYTES }), () => {});
  for await (const chunk of unpacked as AsyncIterable<Buffer>) {
    if (offset < chunk.length) yield chunk.subarray(Math.max(0, offset));
    offset -= chunk.length;
  }
}

/** A file's lines from a position on, a chunk's worth at a time. Blank lines are counted and left out. */
export async function* linesOf(path: string, from: Position): AsyncGenerator<Line[]> {
  let { offset, number } = from;
  let pieces: Buffer[] = [];
  let length = 0;

  function hold(piece: Buffer): void {
    length += piece.length;
    if (length > MAX_LINE_BYTES) pieces = [];
    else pieces.push(piece);
  }

  function endLine(lines: Line[], isOpen: boolean): Line[] {
    const text = (pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? '')).toString().trim();
    if (text || length > MAX_LINE_BYTES) lines.push({ text, offset, number, isOpen });
    offset += length + 1;
    number++;
    pieces = [];
    collectAfter(length);
    length = 0;
    return lines;
  }

  for await (const chunk of (path.endsWith('.zst') ? unpackedChunks : plainChunks)(path, from.offset)) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      endLine(lines, false);
      start = end + 1;
    }
    if (start < chunk.length) hold(chunk.subarray(start));
    if (lines.length > 0) yield lines;
  }
  const last = endLine([], true);
  if (last.length > 0) yield last;
}
