import DataLoader from 'dataloader';
import { Problem } from '../../model/problem.ts';
import { type Scope, viewerOf } from '../../query/access.ts';
import type { Session } from '../../query/sessions.ts';
import { noOpenBlocks } from '../../store/archive.ts';
import { authenticate, type Caller } from '../credentials.ts';
import type { Services } from '../services.ts';

/** Answers many keys with one query, in their order. An Error among the answers fails that key alone. */
type BatchQuery<Key, Value, Options> = (scope: Scope, keys: readonly Key[], options: Options) => Promise<Value[]>;

export interface Context extends Scope {
  services: Services;
  caller: Caller;
  /** For a subscription, which outlives revocations: throws if its credential has ended, and renews `viewer`. */
  recheck(): Promise<void>;
  /** List rows that this operation has produced so far. */
  rows: number;
  /** Recorded text that its loaders have read so far. A search, which reads much and keeps little, does not count. */
  characters: number;
  /** One object for each session in an answer, so that what is loaded for it is loaded once. */
  sessions: Map<number, Promise<Session | undefined>>;
  /** Calls with the same `query` and `options` become one, so a field under a list costs no query per row. */
  load<Key, Value, Options = undefined>(
    query: BatchQuery<Key, Value, Options>,
    key: Key,
    options?: Options,
  ): Promise<Exclude<Value, Error>>;
}

/** Below SQLite's limit of 500 on the parts of a compound select. */
const MAX_KEYS_PER_QUERY = 400;
const MAX_CHARACTERS_PER_OPERATION = 128 * 2 ** 20;

export async function createContext(services: Services, caller: Caller, request: Request): Promise<Context> {
  const { store } = services;
  const scope = { store, viewer: await viewerOf(store, caller.viewer.owner), blocks: noOpenBlocks() };
  async function recheck(): Promise<void> {
    await authenticate(services, request);
    scope.viewer.admin = (await viewerOf(store, caller.viewer.owner)).admin;
  }
  function onItem(characters: number): void {
    context.characters += characters;
    if (context.characters <= MAX_CHARACTERS_PER_OPERATION) return;
    throw new Problem(
      'too_large',
      `The answer needs more than ${MAX_CHARACTERS_PER_OPERATION / 2 ** 20} MB of recorded text. Ask for smaller pages.`,
    );
  }
  const loaders = new Map<unknown, Map<string, unknown>>();
  const load: Context['load'] = <Key, Value, Options>(
    query: BatchQuery<Key, Value, Options>,
    key: Key,
    options?: Options,
  ) => {
    const loader = loaders
      .getOrInsertComputed(query, () => new Map())
      .getOrInsertComputed(JSON.stringify(options ?? null), () => {
        // A subscription keeps its context. So only rows are remembered, each while it lives, and ids are always read anew.
        const isRow = typeof key === 'object';
        const cacheMap = new WeakMap() as unknown as Map<Key, Promise<Value>>;
        cacheMap.clear = () => {};
        return new DataLoader<Key, Value>((keys) => query({ ...scope, onItem }, keys, options as Options), {
          maxBatchSize: MAX_KEYS_PER_QUERY,
          ...(isRow ? { cacheMap } : { cache: false }),
        });
      });
    return (loader as DataLoader<Key, Exclude<Value, Error>>).load(key);
  };
  const context: Context = { ...scope, services, caller, rows: 0, characters: 0, sessions: new Map(), recheck, load };
  return context;
}
