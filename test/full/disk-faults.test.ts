import { expect, test } from 'bun:test';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SILENT } from '../support/care.ts';
import { openHookline } from '../support/daemon.ts';
import { ruleText } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';

const HOOK = join(import.meta.dir, '../../src/hook/main.ts');

/** A Hookline whose home is a small disk of its own, which only its own mount namespace sees. */
async function onOwnDisk() {
  const desk = openHookline({ env: { HOOKLINE_DATABASE_URL: undefined } });
  const { root } = desk.paths;
  mkdirSync(root);
  const mount = 'mount -t tmpfs -o size=24m,mode=700 tmpfs "$0" && : > "$0/mounted" && exec sleep 600';
  const isRoot = process.getuid() === 0;
  const holder = desk.spawn(['unshare', ...(isRoot ? [] : ['--map-root-user']), '--mount', 'sh', '-c', mount, root]);
  const seen = (path) => `/proc/${holder.pid}/root${path}`;
  await until(async () => {
    if (holder.exitCode !== null) throw new Error(`No mount namespace: ${await holder.stderr.text()}`);
    return existsSync(seen(`${root}/mounted`));
  });
  const enter = [
    'nsenter',
    `--target=${holder.pid}`,
    '--mount',
    ...(isRoot ? [] : ['--user', '--preserve-credentials']),
  ];
  const inside = (command, options) => desk.run([...enter, ...command], options);
  const cli = (...args) => inside(['hookline', ...args]);
  const hook = (fields) =>
    inside([process.execPath, '--no-env-file', HOOK, 'claude-code', root], {
      input: JSON.stringify({ session_id: 's', ...fields }),
    });
  return Object.assign(desk, {
    seen,
    inside,
    cli,
    say: async (prompt) => expect(await hook({ hook_event_name: 'UserPromptSubmit', prompt })).toEqual(SILENT),
    call: (command, session_id = 's') =>
      hook({ session_id, hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }),
    async prompts() {
      const { stdout, stderr } = await cli('query', '{ hooks(limit: 1000) { prompt } }');
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout).data.hooks.flatMap(({ prompt }) => prompt ?? []);
    },
  });
}

async function startWithRuleAndStop() {
  const disk = await onOwnDisk();
  writeFileSync(disk.seen(disk.paths.rules), ruleText('deny', 'command = "wipe"'));
  await disk.cli('up');
  await disk.say('before');
  await disk.call('ls', 'stopped');
  expect((await disk.cli('stop', 'stopped')).code).toBe(0);
  return disk;
}

async function expectGuarded(disk) {
  expect(await disk.call('ls')).toEqual(SILENT);
  expect((await disk.call('wipe')).stdout).toContain('rule_denied');
  expect((await disk.call('ls', 'stopped')).stdout).toContain('runtime_stopped');
}

async function expectHookStartsDaemon(disk) {
  await until(async () => {
    await disk.say('after');
    return JSON.parse((await disk.cli('status')).stdout).running;
  }, 90_000);
}

test('on a full disk agents go on, the guard holds, and all that was acknowledged is there afterwards', async () => {
  await using disk = await startWithRuleAndStop();
  const filler = disk.seen(join(disk.paths.root, 'filler'));
  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(32e6), { flag: 'a' })).toThrow('ENOSPC');
  const { url, token, pid } = JSON.parse(readFileSync(disk.seen(disk.paths.daemonInfo), 'utf8'));

  // Room for the journal to take events that the store then cannot.
  const spare = disk.seen(join(disk.paths.root, 'spare'));
  writeFileSync(spare, Buffer.alloc(64 * 1024));
  fill();
  rmSync(spare);
  const answers = new Map();
  for (let number = 0; number < 60; number++) {
    const prompt = `${number} ${crypto.getRandomValues(new Uint8Array(6000)).toHex()}`.replace(/\w{8}/g, '$& ');
    const body = JSON.stringify({ session_id: 's', hook_event_name: 'UserPromptSubmit', prompt });
    const { status } = await fetch(`${url}/hook`, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${token}` },
    });
    answers.set(prompt, status);
  }
  expect(new Set(answers.values())).toEqual(new Set([204, 503]));
  fill();
  await disk.say('while full');
  await expectGuarded(disk);
  expect(await disk.cli('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('is full') });

  process.kill(pid, 'SIGKILL');
  await until(() => !disk.processes().includes(pid));
  fill();
  await expectGuarded(disk);
  expect((await disk.cli('doctor')).stdout).toContain('is full');

  rmSync(filler);
  await expectHookStartsDaemon(disk);
  const acknowledged = [...answers].flatMap(([prompt, status]) => (status === 204 ? prompt : []));
  const stored = await disk.prompts();
  expect(['before', 'after', ...acknowledged].filter((prompt) => !stored.includes(prompt))).toEqual([]);
  const { stdout } = await disk.cli('doctor');
  expect(stdout).toContain('Events were lost because a hook could not queue them');
  expect(stdout).toContain('Every session and block of the store opens');
});

test('in a read-only home agents go on, the guard holds, and recording comes back by itself', async () => {
  await using disk = await startWithRuleAndStop();
  const remount = async (mode) =>
    expect(await disk.inside(['mount', '-o', `remount,bind,${mode}`, disk.paths.root])).toEqual(SILENT);
  await disk.cli('down');
  await disk.say('queued');
  rmSync(disk.seen(disk.paths.downMarker));
  await remount('ro');
  await disk.say('while read-only');
  await expectGuarded(disk);
  expect(await disk.cli('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('is read-only') });

  await remount('rw');
  await expectHookStartsDaemon(disk);
  expect(new Set(await disk.prompts())).toEqual(new Set(['before', 'queued', 'after']));
});
