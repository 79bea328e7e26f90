/**
 * The search index holds nothing that the archive does not, so it can be thrown away at any time. Its documents are
 * chunks: runs of one session's items, each with the blinded terms of all that they show. Filters are terms too. It
 * only names chunks that may match; search opens them to be sure.
 */

export const INDEX_DAMAGE = 'INDEX_DAMAGE';

/** The index cannot be used until it is cleared. */
export class IndexDamage extends Error {
  readonly code = INDEX_DAMAGE;
}

export interface ChunkPlace {
  session: number;
  firstSeq: number;
  lastSeq: number;
}

export interface Chunk extends ChunkPlace {
  firstAt: number;
  lastAt: number;
  terms: Uint32Array;
}

export interface Candidate extends ChunkPlace {
  /** Unique, and no less than the time of the chunk's latest item. Candidates come in falling order of it. */
  rank: number;
}

/** How far a session is indexed. */
export interface IndexCursor {
  session: number;
  nextSeq: number;
  /** Where its last chunk starts if that is still small, and so is made again with the next items; else `nextSeq`. */
  openSeq: number;
  /** The project that its chunks are filed under. */
  projectKey: number;
}

export interface SessionUpdate {
  /** The session's chunks that start here or later are replaced. */
  fromSeq: number;
  chunks: Chunk[];
  cursor: IndexCursor;
}

/** Holds for a chunk that has all the terms of any one alternative. */
export type Clause = ArrayLike<number>[];

export interface CandidateQuery {
  owner: number;
  /** All must hold. There is at least one. */
  clauses: Clause[];
  since: number;
  until: number;
  belowRank: number;
  limit: number;
}

export interface SearchIndex {
  /** The owner's sessions are indexed whole up to this revision. */
  revision(owner: number): Promise<number>;
  /** The same for every owner that has one. */
  revisions(): Promise<Map<number, number>>;
  /** Runs `work` while no other daemon indexes this owner. */
  alone<Result>(owner: number, work: () => Promise<Result>): Promise<Result>;
  cursors(sessions: number[]): Promise<Map<number, IndexCursor>>;
  /** All or nothing. */
  write(owner: number, updates: SessionUpdate[], revision: number): Promise<void>;
  candidates(query: CandidateQuery): Promise<Candidate[]>;
  /** Leaves no trace of these sessions' terms. */
  drop(sessions: number[]): Promise<void>;
  /** Empties it, also when it is damaged. No other thread may have it open. */
  clear(): Promise<void>;
  /** Gives room back, for when nothing waits. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}
