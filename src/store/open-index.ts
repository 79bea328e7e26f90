import type { Home } from '../home/home.ts';
import { openPostgresIndex } from './postgres/postgres-index.ts';
import type { SearchIndex } from './search-index.ts';
import { openSqliteIndex } from './sqlite/sqlite-index.ts';
import type { Store } from './store.ts';

/** Raise it when terms, parts or the index's tables change: the index is then built again. */
const INDEX_FORMAT = 3;

export function openIndex(home: Home, store: Store): SearchIndex {
  const stamp = store.sealer.fingerprint(`index ${INDEX_FORMAT}`) % 2 ** 31;
  return store.dialect.holdsIndex ? openPostgresIndex(store, stamp) : openSqliteIndex(home.index, stamp);
}
