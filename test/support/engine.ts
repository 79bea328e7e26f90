// With HOOKLINE_TEST_ENGINE=postgres, every desk and every store that a test opens gets a database of its own.
import { startPostgres } from './postgres.ts';

const engine = process.env.HOOKLINE_TEST_ENGINE ?? 'sqlite';
if (engine !== 'sqlite' && engine !== 'postgres') throw new Error('HOOKLINE_TEST_ENGINE must be sqlite or postgres.');

let postgres;

export async function startEngine() {
  if (engine === 'postgres') postgres = await startPostgres();
}
export const stopEngine = () => postgres?.[Symbol.asyncDispose]();

/** The variables that put a new store on the engine under test. */
export const engineEnvironment = () => (postgres ? { HOOKLINE_DATABASE_URL: postgres.createDatabase() } : {});
