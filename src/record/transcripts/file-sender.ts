import type { FoundFile } from './discovery.ts';
import type { Delivery, FileEnd, Piece } from './protocol.ts';

/** Bounds what waits for the main thread. A parcel is packed by then, to about a fifth of its 256 KB. */
const MAX_UNCOMMITTED_DELIVERIES = 48;
const uncommitted: Promise<boolean>[] = [];

/** Hands one file's pieces to the main thread, and holds the Worker back while that is behind. */
export class FileSender {
  /** Whether all that was sent so far is committed. */
  stored = Promise.resolve(true);
  #hasFailed = false;
  #offset = 0;
  /** The last parcel waits here, to share a commit with the news that the file is finished. */
  #held?: Piece;

  constructor(
    readonly file: FoundFile,
    readonly deliver: (delivery: Delivery) => Promise<boolean>,
  ) {}

  async #post(piece: Piece, offset: number): Promise<void> {
    const bytes = Math.max(0, Math.min(offset, this.file.size) - this.#offset);
    this.#offset += bytes;
    this.stored = this.deliver({ ...piece, path: this.file.path, bytes }).then((isStored) => {
      this.#hasFailed ||= !isStored;
      return isStored;
    });
    uncommitted.push(this.stored);
    while (uncommitted.length > MAX_UNCOMMITTED_DELIVERIES) await uncommitted.shift();
  }

  async flush(): Promise<void> {
    const piece = this.#held;
    this.#held = undefined;
    if (piece) await this.#post(piece, this.#offset);
  }

  async send(piece: Piece, offset: number): Promise<void> {
    await this.flush();
    if (this.#hasFailed) throw new Error('an earlier part of it was not stored');
    if (offset === this.file.size) this.#held = piece;
    else await this.#post(piece, offset);
  }

  end(end: FileEnd): Promise<void> {
    return this.#post({ ...this.#held, end }, this.file.size);
  }
}
