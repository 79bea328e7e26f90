// What the follower, on the daemon's main thread, and its reading Worker ask of each other.
import type { Config } from '../../home/config.ts';
import type { Stream } from '../../model/transcript.ts';
import type { Parcel } from '../../store/commit.ts';
import type { Bookmark, Cursor } from '../../store/sources.ts';
import type { PlainChunk } from '../housekeeping/chunker.ts';

export interface Job {
  id: number;
  paths: string[];
  /** A person named these paths, so a file among them counts whatever it is called. */
  isNamed: boolean;
  config: Config;
}

export interface FileVersion {
  path: string;
  size: number;
  version: string;
}

/** The next piece of one file. All of it is committed together. */
export interface Delivery {
  path: string;
  /** How many of the file's bytes it covers. */
  bytes: number;
  parcel?: Omit<Parcel, 'bookmark' | 'alongside'>;
  /** The search terms of the parcel's records. */
  chunks?: PlainChunk[];
  source?: Bookmark['source'];
  /** On the file's last piece. */
  end?: FileEnd;
}

export type Piece = Omit<Delivery, 'path' | 'bytes'>;

/** A file is `passed` over when it is gone, or another job has just read it. */
export type FileEnd =
  { kind: 'read'; version: string } | { kind: 'unrecognised' | 'passed' } | { kind: 'failed'; reason: string };

export interface ReaderCalls {
  /** Resolves when all that it read is committed. */
  read(job: Job): Promise<void>;
}

export interface FollowerCalls {
  /** For each file, whether it differs from when it was last read. */
  whichChanged(job: number, files: FileVersion[]): Promise<boolean[]>;
  /** The `streamKey` of each stream that has a cursor. */
  knownStreams(): Promise<string[]>;
  /** `project` is the session's, where it has one already. */
  openStream(stream: Stream): Promise<{ cursor?: Cursor; project?: string }>;
  /** The hash of each line of this stream that the archive has. */
  archivedLines(stream: Stream): Promise<string[]>;
  /** Resolves, once it is committed or has failed, with whether to go on with this file. */
  deliver(job: number, delivery: Delivery): Promise<boolean>;
  unreadable(job: number, path: string, reason: string): void;
}

export const streamKey = ({ sessionId, name }: Stream): string => `${sessionId}\n${name}`;
