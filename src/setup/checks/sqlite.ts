import { Database } from 'bun:sqlite';
import { messageOf } from '../../model/problem.ts';
import { type Check, ok, problem } from '../check.ts';

/** On macOS, Bun uses the system's SQLite, which can be older than the features that the store and the index need. */
export const check: Check = () => {
  using database = new Database(':memory:');
  const [[version] = []] = database.query('select sqlite_version()').values();
  try {
    database.run("create virtual table terms using fts5(text, content='', contentless_delete=1, detail=none)");
    return [ok(`SQLite ${version} has what the store and the search index need.`)];
  } catch (error) {
    return [problem(`SQLite ${version} is too old: ${messageOf(error)}`, 'Update macOS, which supplies it.')];
  }
};
