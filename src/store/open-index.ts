import type { Home } from '../home/home.ts';
import type { SearchIndex } from './search-index.ts';
import { openSqliteIndex } from './sqlite/sqlite-index.ts';
import type { Store } from './store.ts';

/** Raise it when terms, parts or the index's tables change: the index is then built again. */
const INDEX_FORMAT = 1;

export const openIndex = (home: Home, store: Store): SearchIndex =>
  openSqliteIndex(home.index, store.sealer.fingerprint(`index ${INDEX_FORMAT}`) % 2 ** 31);
