import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const MB = 1024 * 1024;
const APPEND = { flag: 'a' };

/** A number from one of the daemon's files under /proc. */
const figure = (hookline, file, name) =>
  Number(new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${hookline.info().pid}/${file}`, 'utf8'))[1]);
const isSettled = async (hookline) => JSON.parse(await hookline.hookline('status')).backlog === 0;
const responses = async (hookline) =>
  (await hookline.graphql('{ stats { totalTokenUsage { outputTokens } } }')).stats.totalTokenUsage.outputTokens;

/** Source code, so that the text is as varied as a real tool's output. */
const TEXT = [...new Bun.Glob('**/*.ts').scanSync({ cwd: `${import.meta.dir}/../../src`, absolute: true })]
  .map((path) => readFileSync(path, 'utf8'))
  .join('');

/** Appends calls until the file has grown by this much, and returns how many. */
function grow(hookline, file, session, bytes) {
  let calls = 0;
  for (let written = 0; written < bytes; calls++) {
    const start = (calls * 7919) % (TEXT.length - 20_000);
    const id = crypto.randomUUID();
    const lines = jsonLines([
      session.call(id, { output_tokens: 1 }, id),
      session.result(id, TEXT.slice(start, start + 20_000)),
    ]);
    hookline.write(file, lines, APPEND);
    written += lines.length;
  }
  return calls;
}

test('a transcript of 800 MB with a line of 12 MB is imported in under 400 MB', async () => {
  await using hookline = await startHookline();
  const session = claudeSession();
  const file = `old/${session.id}.jsonl`;
  hookline.write(file, jsonLines([session.result('huge', `${TEXT.repeat((12 * MB) / TEXT.length + 1)} aardvark`)]));
  const calls = grow(hookline, file, session, 788 * MB);
  await hookline.hookline('import', `../${file}`);
  expect(figure(hookline, 'status', 'VmHWM') * 1024).toBeLessThan(400 * MB);
  expect(await responses(hookline)).toBe(calls);
  expect((await hookline.graphql('{ search(query: "aardvark") { callId } }')).search).toEqual([{ callId: 'huge' }]);
}, 900_000);

test('a line appended to 50 MB costs only its own bytes, and half a line waits', async () => {
  await using hookline = await startHookline();
  const session = claudeSession();
  const calls = grow(hookline, session.file, session, 50 * MB);
  await hookline.hookline('import');
  await hookline.graphql('mutation { compact }');
  const readBefore = figure(hookline, 'io', 'rchar');
  const line = jsonLines([session.reply('last', { output_tokens: 1 })]);
  hookline.write(session.file, line.slice(0, 100), APPEND);
  await hookline.hookline('import');
  expect(await responses(hookline)).toBe(calls);
  hookline.write(session.file, line.slice(100), APPEND);
  await until(async () => (await responses(hookline)) === calls + 1);
  // The count includes the Workers' own modules and the store's pages.
  expect(figure(hookline, 'io', 'rchar') - readBefore).toBeLessThan(20 * MB);
});

test('thousands of unchanged files are not opened again, and their damage is told once', async () => {
  await using hookline = await startHookline();
  for (let count = 0; count < 3000; count++) {
    const session = claudeSession();
    hookline.write(
      session.file,
      jsonLines([session.reply(session.id, { output_tokens: 1 })]) + (count === 0 ? 'bad\n' : ''),
    );
  }
  await hookline.hookline('import');
  await hookline.hookline('down');
  await hookline.hookline('up');
  await until(() => isSettled(hookline));
  const { startImport } = await hookline.graphql('mutation { startImport { id } }');
  const { finishImport } = await hookline.graphql(
    `mutation { finishImport(id: "${startImport.id}") { import { filesFound files } } }`,
  );
  expect(finishImport.import).toEqual({ filesFound: 3000, files: 0 });
  expect(await responses(hookline)).toBe(3000);
  expect(hookline.read('.hookline/hookline.log').match(/damaged line/g)).toHaveLength(1);
});
