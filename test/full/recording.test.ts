import { describe, expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENT_NAMES } from '../../src/model/client.ts';
import { openRig } from '../support/clients/rig.ts';
import { HOOKS_FILES, plantBunSettings } from '../support/installed.ts';
import { until } from '../support/scratch.ts';

const SESSION = '{ sessions { client state stateReason toolCallCount subagents { id } hooks { eventName payload } } }';
const sessionOf = async (rig) => (await rig.query(SESSION)).sessions[0];
const eventsOf = (session) => session.hooks.map(({ eventName }) => eventName);

async function reaches(rig, state, stateReason) {
  let session;
  const isThere = async () => {
    session = await sessionOf(rig);
    return session?.state === state && (!stateReason || session.stateReason === stateReason);
  };
  await until(isThere).catch(() => {});
  expect(session).toMatchObject({ state, ...(stateReason && { stateReason }) });
  return session;
}

/** A second hook on each of our events, which owes nothing to Hookline: what it gets is what must be found. */
function addWitness(rig, client) {
  const settings = JSON.parse(rig.read(HOOKS_FILES[client]));
  const command = `cat > "$(mktemp '${rig.home}/witness/XXXXXX')"`;
  for (const groups of Object.values(settings.hooks))
    groups.push({ hooks: [{ type: 'command', command, timeout: 3 }] });
  rig.write(HOOKS_FILES[client], JSON.stringify(settings));
  rig.write('witness/.keep', '');
  return () => [...new Bun.Glob('*').scanSync(join(rig.home, 'witness'))].map((file) => rig.read(`witness/${file}`));
}

const canonical = (payloads) => payloads.map((text) => JSON.stringify(JSON.parse(text))).sort();

/** A step that the model never finishes. */
function stall() {
  const { promise: reached, resolve } = Promise.withResolvers();
  return { reached, step: { before: () => new Promise(() => resolve()) } };
}

const DELEGATIONS = {
  'claude-code': [
    {
      calls: [
        {
          name: 'Agent',
          input: {
            description: 'Audit',
            prompt: 'Audit prices',
            subagent_type: 'general-purpose',
            run_in_background: false,
          },
        },
      ],
    },
  ],
  codex: [
    {
      calls: [
        {
          namespace: 'collaboration',
          name: 'spawn_agent',
          input: { task_name: 'prices', message: 'Audit prices', fork_turns: 'none', model: 'gpt-5.5' },
        },
      ],
    },
    { calls: [{ namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: 60_000 } }] },
  ],
};

describe.each(CLIENT_NAMES)('%s, with hooks put in by `hookline install`', (name) => {
  test('has every event stored whole and once, though no daemon ran at first', async () => {
    await using rig = openRig({
      'Review the shop': [
        { say: 'Looking.', shell: ['echo 价格', 'exit 3'] },
        ...DELEGATIONS[name],
        { say: 'Reviewed.' },
      ],
      'Audit prices': [{ shell: 'touch audited' }],
    });
    rig.write('shop/CLAUDE.md', 'Prices are in cents.\n');
    rig.codex.configure({ features: { ...rig.codex.features, multi_agent_v2: true } });
    await rig.hookline('install', '--all-events');
    const witnessed = addWitness(rig, name);
    await rig.codex.trustHooks();

    expect(await rig.clients[name].run('Review the shop')).toMatchObject({ code: 0 });
    const session = await reaches(rig, 'ENDED', 'exited');
    expect(rig.has('audited')).toBe(true);
    expect(canonical(session.hooks.map(({ payload }) => payload))).toEqual(canonical(witnessed()));
    expect(eventsOf(session)).toContainValues([
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'SubagentStart',
      'SubagentStop',
      'Stop',
      'SessionEnd',
    ]);
    expect(session).toMatchObject({ client: name, toolCallCount: 3 + DELEGATIONS[name].length, subagents: [{}] });
  });

  test('is working during a turn, idle after an interrupt, and the same session at the next prompt', async () => {
    const { reached, step } = stall();
    await using rig = openRig({ 'Take your time': [{ shell: 'true' }, step], 'Carry on': [{ say: 'Carried on.' }] });
    await rig.install();
    const terminal = await rig.clients[name].tui();
    await terminal.type('Take your time');
    await reached;
    await reaches(rig, 'WORKING');
    terminal.press('Escape');
    await reaches(rig, 'IDLE', 'interrupted');
    await terminal.type('Carry on');
    await reaches(rig, 'IDLE', 'finished');
    expect((await rig.query('{ sessions { runs { id } } }')).sessions).toMatchObject([{ runs: [{}, {}] }]);
    expect(terminal.screen()).not.toMatch(/hook (failed|error)/i);
  });

  test("needs you at the client's own permission prompt, which still appears", async () => {
    const escalation = {
      name: 'exec_command',
      input: { cmd: 'touch marker', sandbox_permissions: 'require_escalated', justification: 'To write.' },
    };
    await using rig = openRig({
      'Make a file': [name === 'codex' ? { calls: [escalation] } : { shell: 'touch marker' }],
    });
    rig.codex.configure({ approval_policy: 'on-request', sandbox_mode: 'read-only' });
    await rig.install();
    const terminal = await rig.clients[name].tui({ allow: [] });
    await terminal.type('Make a file');
    await terminal.shows(/1\. Yes/);
    await reaches(rig, 'NEEDS_YOU', 'permission');
    expect(rig.has('marker')).toBe(false);
    await until(() => {
      // Both clients ignore keys for a moment after a prompt opens.
      terminal.press('Enter');
      return rig.has('marker');
    });
    await reaches(rig, 'IDLE', 'finished');
  });

  test('is not left working by an API error', async () => {
    await using rig = openRig({ 'Check the build': (index) => (index === 0 ? { shell: 'true' } : { status: 400 }) });
    await rig.install();
    const terminal = await rig.clients[name].tui();
    await terminal.type('Check the build');
    await terminal.shows('The script asked for this failure');
    await reaches(rig, 'IDLE', 'api_error');
  });

  test('has ended once its process is killed', async () => {
    const { reached, step } = stall();
    await using rig = openRig({ 'Take your time': [{ shell: 'true' }, step] });
    await rig.install();
    const run = rig.clients[name].run('Take your time');
    await reached;
    await reaches(rig, 'WORKING');
    run.kill('SIGKILL');
    expect(eventsOf(await reaches(rig, 'ENDED', 'client_gone'))).not.toContain('SessionEnd');
  });

  test("is recorded in a project that has Bun's settings of its own", async () => {
    await using rig = openRig({ 'Make a file': [{ shell: 'touch marker' }] });
    plantBunSettings(rig);
    await rig.install();
    await rig.clients[name].run('Make a file');
    expect(eventsOf(await reaches(rig, 'ENDED'))).toContain('PostToolUse');
    expect([rig.has('marker'), rig.has('hijacked')]).toEqual([true, false]);
  });

  test("goes on without a complaint when Hookline's home is deleted", async () => {
    await using rig = openRig({
      'Make a file': [{ shell: `touch marker # ${'long '.repeat(14_000)}` }, { say: 'It is made.' }],
    });
    await rig.install();
    rmSync(join(rig.home, '.hookline'), { recursive: true });
    const terminal = await rig.clients[name].tui();
    await terminal.type('Make a file');
    await terminal.shows('It is made.');
    expect(rig.has('marker')).toBe(true);
    expect(terminal.screen()).not.toMatch(/hook (failed|error)/i);
  });
});
