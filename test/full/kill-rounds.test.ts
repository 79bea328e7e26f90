// SIGKILL at seeded moments. HOOKLINE_TEST_SEED picks other moments; the machine's speed moves them too.
import { expect, test } from 'bun:test';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../../bench/data/random.ts';
import { daemonAnswers } from '../../src/home/daemon-info.ts';
import { createHomeFolders } from '../../src/home/home.ts';
import { bunCommand, DAEMON_ENTRY } from '../../src/home/spawn-daemon.ts';
import { allAnswers, alterFile, complaintsOf, everyTable, prompt, promptsIn, recordCaptures } from '../support/care.ts';
import { filesHolding, openHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const SEED = process.env.HOOKLINE_TEST_SEED ?? 'hookline';
const ROUNDS = { ingest: 40, import: 30, migration: 30, rebuild: 8, forget: 8, rotation: 12 };
const LIMIT_MS = 900_000;
const EMBEDDED = { env: { HOOKLINE_DATABASE_URL: undefined } };

const rounds = (kind) => {
  const random = createRandom(`${SEED} ${kind}`);
  return Array.from({ length: ROUNDS[kind] }, () => random.next());
};
function spawnDaemon(hookline) {
  rmSync(hookline.paths.downMarker, { force: true });
  return hookline.spawn(bunCommand(DAEMON_ENTRY));
}
async function startDaemon(hookline) {
  const daemon = spawnDaemon(hookline);
  await until(async () => (await daemonAnswers(hookline.paths, 2000)) && hookline.info().pid === daemon.pid, 60_000);
  return daemon;
}
async function killAfter(child, delayMs) {
  await Bun.sleep(delayMs);
  child.kill('SIGKILL');
  await child.exited;
}
async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
async function expectSound(hookline) {
  expect(await complaintsOf(hookline)).not.toMatch(/damaged|traces|daemon does not run/);
}

test(
  'ingest: each acknowledged event is stored once',
  async () => {
    await using hookline = openHookline();
    const [acknowledged, sent] = [new Set(), new Set()];
    let unanswered = [];
    async function send(id) {
      sent.add(id);
      await hookline.post(prompt(`s${id.length}`, `${id} ${'words '.repeat(200)}`, { prompt_id: id }), { id });
      acknowledged.add(id);
    }
    for (const moment of rounds('ingest')) {
      const daemon = await startDaemon(hookline);
      // As a hook that got no answer does, every other one comes again under its id.
      await Promise.all([...unanswered.filter((_, index) => index % 2), `e${sent.size}`].map(send));
      const sender = async () => {
        for (let id, left = 150; left > 0; left--) {
          id = `e${sent.size}`;
          if (await send(id).catch(() => true)) return [id];
        }
        return [];
      };
      const senders = Array.from({ length: 8 }, sender);
      await killAfter(daemon, moment * 200);
      unanswered = (await Promise.all(senders)).flat();
    }
    expect(sent.size).toBeGreaterThan(acknowledged.size);
    const { stats } = await hookline.query('{ stats { totalHooks } }');
    const { hooks, messages } = await everyTable(hookline);
    const stored = new Set(hooks.map(({ id }) => id));
    expect([...acknowledged.difference(stored), ...stored.difference(sent)]).toEqual([]);
    expect([hooks.length, messages.length, stats.totalHooks]).toEqual([stored.size, stored.size, stored.size]);
    expect(await complaintsOf(hookline)).toContain('A daemon was killed or crashed');
    await expectSound(hookline);
  },
  LIMIT_MS,
);

test(
  'import: each line is stored, counted and found once',
  async () => {
    await using hookline = openHookline();
    const sessions = Array.from({ length: 4 }, () => claudeSession());
    for (const { file } of sessions) hookline.write(file, '');
    const TURNS = 60;
    let turns = 0;
    function writeMore() {
      for (const session of sessions) {
        const lines = Array.from({ length: TURNS }, () => [
          session.prompt(`turn${++turns}x ${'words '.repeat(800)}`),
          session.reply(`m${turns}`, { input_tokens: 3, output_tokens: 1 }),
        ]);
        appendFileSync(join(hookline.home, session.file), jsonLines(lines.flat()));
      }
    }
    writeMore();
    const first = await startDaemon(hookline);
    const importMs = await timed(() =>
      until(async () => (await (await hookline.request('/status')).json()).backlog === 0),
    );
    await killAfter(first, 0);
    for (const moment of rounds('import')) {
      writeMore();
      await killAfter(await startDaemon(hookline), moment * importMs);
    }
    await hookline.hookline('import');
    const { stats } = await hookline.graphql('{ stats { totalTokenUsage { inputTokens outputTokens } } }');
    expect(stats.totalTokenUsage).toEqual({ inputTokens: 3 * turns, outputTokens: turns });
    const stored = (await everyTable(hookline)).sessions.map((row) => [row.next_seq, row.message_count]);
    expect(stored).toEqual(sessions.map(() => [turns / 2, turns / 2]));
    for (let turn = 1; turn <= turns; turn += TURNS + 1)
      expect((await hookline.graphql(`{ search(query: "turn${turn}x") { sessionId } }`)).search).toHaveLength(1);
    await expectSound(hookline);
  },
  LIMIT_MS,
);

test(
  'migration: a new store or an older one opens afterwards, with all that it had',
  async () => {
    await using hookline = openHookline(EMBEDDED);
    const { data, store } = hookline.paths;
    await hookline.hookline('up');
    await hookline.post(prompt('s', 'stored'));
    await hookline.hookline('down');
    await hookline.hook(prompt('s', 'queued'));
    const older = `${data}.older`;
    const undo = "drop table unwiped; drop table forgotten_projects; delete from migrations where name = '008-care'";
    alterFile(store, `${undo}; pragma wal_checkpoint(truncate)`);
    cpSync(data, older, { recursive: true });

    let cutShort = 0;
    for (const [round, moment] of rounds('migration').entries()) {
      const isNew = round % 2 === 0;
      rmSync(data, { recursive: true });
      createHomeFolders(hookline.paths);
      cpSync(older, data, { recursive: true, filter: (path) => !path.includes(isNew ? 'store.db' : 'store.db-') });
      rmSync(hookline.paths.daemonInfo, { force: true });
      const daemon = spawnDaemon(hookline);
      // The log appears with the first transaction, which is the migration.
      while (!existsSync(`${store}-wal`) && daemon.exitCode === null) await Bun.sleep(1);
      await killAfter(daemon, moment * (isNew ? 40 : 15));
      if (!existsSync(hookline.paths.daemonInfo)) cutShort++;
      const next = await startDaemon(hookline);
      const { hooks } = await hookline.graphql('{ hooks { prompt } }');
      expect(hooks.map((hook) => hook.prompt)).toEqual(isNew ? ['queued'] : ['queued', 'stored']);
      await killAfter(next, 0);
    }
    expect(cutShort).toBeGreaterThan(ROUNDS.migration / 3);
    await expectSound(hookline);
  },
  LIMIT_MS,
);

test(
  'rebuild and forget: a session is as it was or as it will be, and the wipe is finished later',
  async () => {
    await using hookline = openHookline();
    let daemon = await startDaemon(hookline);
    await recordCaptures(hookline);
    const answers = await allAnswers(hookline);
    async function killDuring(operation, delayMs) {
      const asked = hookline.graphql(`mutation { ${operation} }`).catch(() => {});
      await killAfter(daemon, delayMs);
      await asked;
      daemon = await startDaemon(hookline);
      await hookline.graphql('mutation { finishWipe }');
    }

    const rebuildMs = await timed(() => hookline.graphql('mutation { rebuild { sessionCount } }'));
    for (const moment of rounds('rebuild')) {
      await killDuring('rebuild { sessionCount }', moment * rebuildMs);
      expect(await allAnswers(hookline)).toEqual(answers);
    }

    const forget = 'forget(scope: { sessionId: "doomed" }) { sessionCount }';
    const record = () => hookline.post({ session_id: 'doomed', hook_event_name: 'PreToolUse', tool_name: 'quince' });
    await record();
    const forgetMs = await timed(() => hookline.graphql(`mutation { ${forget} }`));
    for (const moment of rounds('forget')) {
      await record();
      await killDuring(forget, moment * forgetMs);
      const { session } = await hookline.graphql('{ session(id: "doomed") { hookCount } }');
      if (session) expect(session.hookCount).toBe(1);
      if (session) await hookline.graphql(`mutation { ${forget} }`);
      expect(filesHolding(hookline.paths.root, 'quince')).toEqual([]);
    }
    expect(await allAnswers(hookline)).toEqual(answers);
    await expectSound(hookline);
  },
  LIMIT_MS,
);

test(
  'key rotation: the key in the file opens the store, and every queued event',
  async () => {
    await using hookline = openHookline();
    await hookline.hookline('up');
    await hookline.hookline('down');
    const { key } = hookline.paths;
    const queued = [];
    for (const [round, moment] of rounds('rotation').entries()) {
      queued.push(`round ${round}`);
      await hookline.hook(prompt('s', queued.at(-1)));
      const before = readFileSync(key, 'utf8');
      const rotation = hookline.spawn([...bunCommand('src/cli/main.ts'), 'key', 'rotate']);
      // Half of the rounds aim at the steps before the file changes, and half at those after.
      const hasBegun = () =>
        round % 2 === 0 && !hookline.env.HOOKLINE_DATABASE_URL
          ? existsSync(`${hookline.paths.store}-wal`)
          : readFileSync(key, 'utf8') !== before;
      while (!hasBegun() && rotation.exitCode === null) await Bun.sleep(1);
      await killAfter(rotation, moment * 20);
      expect(await promptsIn(hookline)).toEqual(queued.toSorted());
      await hookline.hookline('down');
    }
    await hookline.query('mutation { finishWipe }');
    await expectSound(hookline);
  },
  LIMIT_MS,
);
