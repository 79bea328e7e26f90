import type { Environment, Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';
import type { Engine } from './engine.ts';
import { openSqliteEngine } from './sqlite/sqlite-engine.ts';

const POSTGRES_URL = /^postgres(ql)?:\/\//;

/** Where this home's store is: the database that the environment names, else its own file. */
export function storeAddress(home: Home, { HOOKLINE_DATABASE_URL: url }: Environment): string {
  if (!url) return home.store;
  if (POSTGRES_URL.test(url)) return url;
  throw new Problem('invalid', 'HOOKLINE_DATABASE_URL must start with postgres://');
}

/** A Worker opens its own, from the `address` of the daemon's. */
export async function openEngine(address: string): Promise<Engine> {
  if (!POSTGRES_URL.test(address)) return openSqliteEngine(address);
  return (await import('./postgres/postgres-engine.ts')).openPostgresEngine(address);
}
