// The guard against both real clients. A call is judged by its side effect: a marker file.
import { describe, expect, test } from 'bun:test';
import { CLIENT_NAMES } from '../../src/model/client.ts';
import { openRig } from '../support/clients/rig.ts';
import { killDaemon, ruleText } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';

async function installed(script, { rules, config } = {}) {
  const rig = openRig(script);
  if (rules) rig.write('.hookline/rules.toml', rules);
  if (config) rig.write('.hookline/config.toml', config);
  await rig.install();
  await rig.hookline('up');
  const session = async (fields) => (await rig.query(`{ sessions { ${fields} } }`)).sessions[0];
  return Object.assign(rig, {
    session,
    act: async (verb, ...args) => rig.hookline(verb, (await session('id')).id, ...args),
    request: (fields = 'id') => until(async () => (await rig.query(`{ approvals { ${fields} } }`)).approvals[0]),
  });
}

const collaboration = (name, input) => ({ calls: [{ name, input, namespace: 'collaboration' }] });
const DELEGATE = {
  'claude-code': [
    {
      calls: [
        {
          name: 'Agent',
          input: {
            description: 'Help',
            prompt: 'Do the small part',
            subagent_type: 'general-purpose',
            run_in_background: false,
          },
        },
      ],
    },
  ],
  codex: [
    collaboration('spawn_agent', {
      task_name: 'help',
      message: 'Do the small part',
      fork_turns: 'none',
      model: 'gpt-5.5',
    }),
    collaboration('wait_agent', { timeout_ms: 30_000 }),
  ],
};
const RESUME = {
  'claude-code': (id) => ({ args: ['--resume', id] }),
  codex: (id) => ({ args: ['resume', id] }),
};
const NEEDS_PERMISSION = {
  'claude-code': { shell: 'touch marker' },
  codex: {
    calls: [
      {
        name: 'exec_command',
        input: { cmd: 'touch marker', sandbox_permissions: 'require_escalated', justification: 'It must.' },
      },
    ],
  },
};
const PROMPT = /Do you want to proceed|Would you like to run/;
const ASKING_CODEX = { approval_policy: 'on-request', sandbox_mode: 'workspace-write' };

describe.each(CLIENT_NAMES)('%s', (name) => {
  test('a stop between two calls keeps the second from running, refuses prompts, and resume undoes it', async () => {
    await using rig = await installed({
      'Make two files': [{ shell: 'touch first' }, { before: () => rig.act('stop'), shell: 'touch second' }],
      'Try again': [{ shell: 'touch third' }],
    });
    const client = rig.clients[name];
    await client.run('Make two files');
    expect([rig.has('first'), rig.has('second')]).toEqual([true, false]);
    // Only its transcript tells how a Codex command ended.
    await rig.hookline('import');
    const { id, ...rest } = await rig.session('id state control { status } toolCalls { outcome }');
    expect(rest).toMatchObject({ state: 'ENDED', control: { status: 'STOPPED' } });
    expect(rest.toolCalls.map(({ outcome }) => outcome).sort()).toEqual(['DENIED', 'SUCCEEDED']);

    await client.run('Try again', RESUME[name](id));
    expect(client.model.saw('Try again')).toBe(false);
    await rig.act('resume', '--message', 'Mind the gap');
    await client.run('Try again', RESUME[name](id));
    expect([rig.has('third'), client.model.saw('Mind the gap')]).toEqual([true, true]);
  });

  test('a stop holds in a subagent, with the daemon killed', async () => {
    const stopAndKill = () => rig.act('stop').then(() => killDaemon(rig));
    await using rig = await installed({
      'Hand it over': [...DELEGATE[name], { shell: 'touch third' }],
      'Do the small part': [{ shell: 'touch first' }, { before: stopAndKill, shell: 'touch second' }],
    });
    if (name === 'codex')
      rig.codex.configure({ features: { apps: false, plugins: false, daemon_updates: false, multi_agent_v2: true } });
    await rig.clients[name].run('Hand it over');
    expect(['first', 'second', 'third'].map(rig.has)).toEqual([true, false, false]);
    const { decisions } = await rig.query('{ decisions(action: DENY) { agentId } }');
    expect(decisions.some(({ agentId }) => agentId !== null)).toBe(true);
  });

  test('a pause holds the next call, and resume lets it run', async () => {
    await using rig = await installed({
      'Make two files': [{ shell: 'touch first' }, { before: () => rig.act('pause'), shell: 'touch second' }],
    });
    const run = rig.clients[name].run('Make two files');
    await until(async () => (await rig.session('control { status }'))?.control?.status === 'PAUSED');
    expect(rig.has('second')).toBe(false);
    await rig.act('resume', '--message', 'Mind the gap');
    expect((await run).code).toBe(0);
    expect([rig.has('second'), rig.clients[name].model.saw('Mind the gap')]).toEqual([true, true]);
  });

  test('a rule denies, an approval lets one call through, and a denial carries its words', async () => {
    const rules = ruleText('deny', 'path = "forbidden"') + ruleText('ask', 'command = "touch"');
    await using rig = await installed(
      { 'Make files': ['forbidden', 'approved', 'refused'].map((file) => ({ shell: `touch ${file}` })) },
      { rules },
    );
    const { model, run } = rig.clients[name];
    const running = run('Make files');
    await rig.hookline('approve', (await rig.request()).id);
    await rig.hookline('deny', (await rig.request()).id, '--reason', 'One is enough');
    await running;
    expect(['forbidden', 'approved', 'refused'].map(rig.has)).toEqual([false, true, false]);
    expect([model.saw('rule_denied'), model.saw('One is enough')]).toEqual([true, true]);
  });

  test('a cost limit ends a model that never tires', async () => {
    const step = (index) => ({ shell: `touch file${index}`, usage: { output: 20_000 } });
    await using rig = await installed({ 'Work on': step }, { rules: '[limits]\nsession_usd = 1' });
    await rig.clients[name].run('Work on');
    expect([rig.has('file0'), rig.has('file4')]).toEqual([true, false]);
    expect(await rig.session('control { status control { cause } }')).toEqual({
      control: { status: 'STOPPED', control: { cause: 'SESSION_USD' } },
    });
    expect(await rig.act('resume')).toContain('may spend $1.00 more');
  });

  test("with nothing matching, the client's own prompt appears, is listed, and clears when it is answered there", async () => {
    await using rig = await installed(
      { 'Make a file': [NEEDS_PERMISSION[name]] },
      { rules: ruleText('deny', 'command = "rm"') },
    );
    rig.codex.configure(ASKING_CODEX);
    const terminal = await rig.clients[name].tui({ allow: [] });
    await terminal.type('Make a file');
    await terminal.shows(PROMPT);
    expect(await rig.request('command mayBeAnswered')).toEqual({ command: 'touch marker', mayBeAnswered: true });
    terminal.press('Enter');
    await until(async () => rig.has('marker') && (await rig.query('{ approvals { id } }')).approvals.length === 0);
  });

  test("the client's own prompt can be approved from the CLI", async () => {
    const config = name === 'codex' ? '[guard]\nremote_approvals = true' : '';
    await using rig = await installed({ 'Make a file': [NEEDS_PERMISSION[name]] }, { config });
    rig.codex.configure(ASKING_CODEX);
    await (await rig.clients[name].tui({ allow: [] })).type('Make a file');
    const { id } = await rig.request();
    expect(rig.has('marker')).toBe(false);
    await rig.hookline('approve', id);
    await until(() => rig.has('marker'));
  });

  test('in the terminal a stop ends the turn, also when a prompt is open', async () => {
    await using rig = await installed({ 'Make a file': (_) => NEEDS_PERMISSION[name] });
    rig.codex.configure(ASKING_CODEX);
    const terminal = await rig.clients[name].tui({ allow: [] });
    await terminal.type('Make a file');
    await terminal.shows(PROMPT);
    await rig.request();
    await rig.act('stop');
    await until(async () =>
      Bun.deepEquals(await rig.session('state control { status } approvals { id }'), {
        state: 'IDLE',
        control: { status: 'STOPPED' },
        approvals: [],
      }),
    );
    await until(() => !PROMPT.test(terminal.screen()));
    expect(rig.has('marker')).toBe(false);
  });

  test('--kill ends the client', async () => {
    let said;
    await using rig = await installed({
      'Make two files': [
        { shell: 'touch first' },
        { before: async () => (said = await rig.act('stop', '--kill')), shell: 'touch second' },
      ],
    });
    const run = rig.clients[name].run('Make two files');
    await run;
    expect(await until(() => said)).toContain(`Ended process ${run.pid}`);
    expect(rig.has('second')).toBe(false);
  });
});

test('codex exec with a model that retries for ever is brought to an end', async () => {
  await using rig = await installed({
    Insist: (index) => ({ before: () => index === 1 && rig.act('stop'), shell: `touch file${index}` }),
  });
  await rig.codex.run('Insist');
  expect([rig.has('file0'), rig.has('file1')]).toEqual([true, false]);
  await until(async () => (await rig.query('{ decisions(action: INTERRUPT) { id } }')).decisions.length > 0);
});

test("with the daemon down, a stop still ends the turn of Codex's terminal interface", async () => {
  async function stopAndEndDaemon() {
    await killDaemon(rig);
    const stop = { kind: 'stop', scope: { kind: 'all' }, cause: 'person', at: Date.now() };
    rig.write('.hookline/guard/state.json', JSON.stringify({ controls: [stop], spentAtResume: {}, isAhead: true }));
  }
  await using rig = await installed({
    Insist: (index) => ({ before: () => index === 1 && stopAndEndDaemon(), shell: `touch file${index}` }),
  });
  const terminal = await rig.codex.tui({ allow: [] });
  await terminal.type('Insist');
  await terminal.shows(/interrupted/i);
  expect([rig.has('file0'), rig.has('file1'), rig.has('file2')]).toEqual([true, false, false]);
  await until(async () => (await rig.query('{ decisions(action: INTERRUPT) { id } }')).decisions.length > 0);
});

test("the guard covers a skill's inline command in Claude Code", async () => {
  await using rig = await installed(
    { 'Use the skill': [{ calls: [{ name: 'Skill', input: { skill: 'prepare' } }] }] },
    { rules: ruleText('deny', 'path = "second"') },
  );
  rig.write(
    'shop/.claude/skills/prepare/SKILL.md',
    '---\nname: prepare\ndescription: Prepares.\n---\n!`touch second`\n',
  );
  await rig.claude.run('Use the skill', { allow: ['Bash', 'Skill'] });
  expect(rig.has('second')).toBe(false);
  expect((await rig.query('{ decisions { code toolName } }')).decisions).toEqual([
    { code: 'rule_denied', toolName: 'Bash' },
  ]);
});

test("in Claude Code a subagent's stop holds the one that it started, and its parent goes on", async () => {
  const [delegate] = DELEGATE['claude-code'][0].calls;
  async function stopMiddle() {
    const { subagents } = await until(async () => {
      const session = await rig.session('subagents { id description }');
      return session.subagents.some(({ description }) => description === 'Inner') && session;
    });
    await rig.hookline('stop', '--agent', subagents.find(({ description }) => description !== 'Inner').id);
  }
  await using rig = await installed({
    'Hand it over': [...DELEGATE['claude-code'], { shell: 'touch third' }],
    'Do the small part': [
      { calls: [{ ...delegate, input: { ...delegate.input, description: 'Inner', prompt: 'Go deeper' } }] },
    ],
    'Go deeper': [{ shell: 'touch first' }, { before: stopMiddle, shell: 'touch second' }],
  });
  await rig.claude.run('Hand it over');
  expect(['first', 'second', 'third'].map(rig.has)).toEqual([true, false, true]);
});

// A run that an agent starts from an interactive session inherits that session's variables.
test.each([{}, { CLAUDE_CODE_ENTRYPOINT: 'cli' }])(
  'a headless run with %j does not wait for a permission',
  async (env) => {
    await using rig = await installed({ 'Make a file': [{ shell: 'touch marker' }] });
    expect((await rig.claude.run('Make a file', { allow: [], env })).code).toBe(0);
    expect(rig.has('marker')).toBe(false);
    expect((await rig.query('{ approvals { id } }')).approvals).toEqual([]);
  },
);

test("a subagent's prompt is not hidden in Claude Code, and an ask rule prompts there", async () => {
  await using rig = await installed(
    { 'Hand it over': DELEGATE['claude-code'], 'Do the small part': [{ shell: 'touch marker' }] },
    { rules: ruleText('ask', 'command = "touch"') },
  );
  const terminal = await rig.claude.tui();
  await terminal.type('Hand it over');
  await terminal.shows(PROMPT);
  expect(await rig.request('rule')).toEqual({ rule: 'r' });
  expect(rig.has('marker')).toBe(false);
});

test('on a terminal, stop offers the live sessions, and the live view follows', async () => {
  await using rig = await installed({});
  await rig.run(['hookline', 'record'], {
    input: JSON.stringify({ session_id: 'only', hook_event_name: 'SessionStart', cwd: rig.project }),
  });
  const [view, list] = [rig.terminal(['hookline', 'sessions', '--watch']), rig.terminal(['hookline', 'stop'])];
  await view.shows(/only +idle/);
  await list.shows('Which to stop?');
  list.press('1', 'Enter');
  await list.shows('Stop requested for session only');
  await view.shows(/only +stop requested/);
  expect(view.screen()).not.toContain('idle');
});
