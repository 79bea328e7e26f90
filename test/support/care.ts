import { Database } from 'bun:sqlite';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { loadMasterKey } from '../../src/privacy/master-key.ts';
import { openStore } from '../../src/store/store.ts';
import { captures } from './captures.ts';

export const SILENT = { code: 0, stdout: '', stderr: '' };

export const prompt = (session_id, text, fields) => ({
  session_id,
  hook_event_name: 'UserPromptSubmit',
  prompt: text,
  ...fields,
});

/** Of the newest 1000 hooks, sorted. */
export const promptsIn = async (hookline) =>
  (await hookline.query('{ hooks(limit: 1000) { prompt } }')).hooks.map((hook) => hook.prompt).sort();

export async function withStore({ paths, env }, work) {
  const store = await openStore(paths, loadMasterKey(paths, env), env);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** The rows of every table that the database itself lists. */
export const everyTable = (hookline) =>
  withStore(hookline, async ({ db }) => {
    const names = (await db.introspection.getTables()).map(({ name }) => name);
    const rowsOf = async (name) => [name, (await sql`select * from ${sql.table(name)}`.execute(db)).rows];
    return Object.fromEntries(await Promise.all(names.map(rowsOf)));
  });

/** Runs SQL on a store's file, as damage or another version would change it. */
export function alterFile(path, statement) {
  using database = new Database(path);
  database.run('pragma busy_timeout = 10000');
  database.run(statement);
}

/** The hooks of every capture, and then their transcripts. */
export async function recordCaptures(hookline) {
  for (const { client, hooks } of captures) {
    for (const payload of hooks(hookline.home)) await hookline.post(payload, { client });
  }
  for (const capture of captures) capture.copyTranscriptsTo(hookline.home);
  await hookline.hookline('import');
}

const operation = (name) => readFileSync(join(import.meta.dir, '../fixtures/care', `${name}.graphql`), 'utf8');

/** Nearly all that can be asked about the record. Nothing in it depends on the time of asking. */
export async function allAnswers(hookline) {
  const overview = await hookline.graphql(operation('overview'));
  const sessions = [];
  for (const { id } of overview.sessions) sessions.push(await hookline.graphql(operation('session'), { id }));
  return { overview, sessions };
}

/** What `doctor` found that is not fine, as one text. */
export async function complaintsOf(hookline, env) {
  const { findings } = JSON.parse((await hookline.run(['hookline', 'doctor', '--json'], { env })).stdout);
  return findings.flatMap(({ status, message }) => (status === 'ok' ? [] : `${status}: ${message}`)).join('\n');
}
