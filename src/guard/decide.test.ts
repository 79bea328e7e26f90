import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decisionFormats } from '../clients/decisions.ts';
import { verdicts } from '../clients/verdicts.ts';
import { readConfig } from '../home/config.ts';
import { homeAt } from '../home/home.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import { changedBy, controlOver, NO_RESTRAINTS } from './controls.ts';
import { decide } from './decide.ts';
import { policyOf } from './policy.ts';
import { answerOf } from './reasons.ts';
import { compileRule } from './rules/compile-rule.ts';
import { parseRules } from './rules/parse-rules.ts';

const HOME = '/home/nobody';
const home = homeAt(`${HOME}/.hookline`);
const STARTER = readFileSync(join(import.meta.dir, 'rules/starter-rules.toml'), 'utf8');
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const call = (tool_name, tool_input) => ({ tool_name, tool_input });
const rule = (action, keys) => `[[rule]]\nname = "r"\naction = "${action}"\n${keys}\n`;
const restrain = (kind, scope, more) => ({
  kind: 'restrain',
  control: { kind, scope, cause: 'person', at: 0, ...more },
});
const stateAfter = (...changes) => changes.reduce((state, change) => changedBy(state, change, 1), NO_RESTRAINTS);
const session = (sessionId) => ({ kind: 'session', sessionId, project: '/work/shop' });

function ruling(fields, { client = 'claude-code', rules = '', interactive, remoteApprovals = false, ...more } = {}) {
  const payload = {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    cwd: '/work/shop',
    permission_mode: 'default',
    ...fields,
  };
  const question = decisionFormats[client].questionOf(payload, { interactive });
  const parsed = parseRules(rules);
  expect(parsed.mistakes).toEqual([]);
  const ruleFiles = [{ ...parsed, rules: parsed.rules.map((spec) => compileRule(spec, HOME)) }];
  const policy = { ...policyOf(home, readConfig(home), { HOME }), remoteApprovals };
  const decided = decide(question, {
    client,
    state: NO_RESTRAINTS,
    project: '/work/shop',
    ruleFiles,
    policy,
    now: 1,
    ...more,
  });
  return { ...decided, output: decided.denial && decisionFormats[client].outputOf(question, answerOf(decided.denial)) };
}

describe('stops and pauses', () => {
  const state = stateAfter(restrain('stop', session('s')));

  test("a stopped session's nested subagent is denied, and another session is not", () => {
    expect(ruling({ ...bash('ls'), agent_id: 'grandchild' }, { state }).denial.code).toBe('runtime_stopped');
    expect(ruling({ ...bash('ls'), session_id: 'other' }, { state }).kind).toBe('pass');
  });

  test('a denial for Codex has exactly its schema', () => {
    expect(ruling(bash('ls'), { state, client: 'codex' }).output).toStrictEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: expect.stringMatching(/^runtime_stopped: .*hookline resume s$/),
      },
    });
  });

  test.each(CLIENT_NAMES)('%s obeys the answer to each kind of hook', (client) => {
    for (const event of ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit']) {
      const stdout = JSON.stringify(ruling({ ...bash('ls'), hook_event_name: event }, { state, client }).output);
      expect(verdicts[client](event, { exitCode: 0, stdout, stderr: '' })).toEqual({
        effect: expect.stringMatching(/^block/),
      });
    }
  });

  test('resuming one session leaves a wider stop on all others, until that is given again', () => {
    const changes = [restrain('stop', { kind: 'all' }), { kind: 'resume', scope: session('s') }];
    const stopped = (given) => ['s', 'later'].map((sessionId) => controlOver(given, { sessionId }, 1) !== undefined);
    expect(stopped(stateAfter(...changes))).toEqual([false, true]);
    expect(stopped(stateAfter(...changes, changes[0]))).toEqual([true, true]);
  });

  test('resuming a project lifts the stops of its sessions, and of no similar folder', () => {
    const other = { kind: 'project', project: '/work/shop2' };
    const resume = { kind: 'resume', scope: { kind: 'project', project: '/work/shop' } };
    expect(stateAfter(restrain('stop', session('s')), restrain('stop', other), resume).controls).toMatchObject([
      { scope: other },
    ]);
  });

  test('a pause becomes a stop at its limit, and never weakens a stop', () => {
    const pause = restrain('pause', session('s'), { until: 10 });
    expect(ruling(bash('ls'), { state: stateAfter(pause), now: 9 }).kind).toBe('pause');
    expect(ruling(bash('ls'), { state: stateAfter(pause), now: 10 }).control.cause).toBe('pause_expired');
    expect(ruling(bash('ls'), { state: stateAfter(restrain('stop', session('s')), pause) }).kind).toBe('deny');
  });

  test("the daily stop ends at its time, and leaves a person's stop in place", () => {
    const daily = restrain('stop', { kind: 'all' }, { cause: 'daily_usd', until: 10 });
    expect(ruling(bash('ls'), { state: stateAfter(daily), now: 9 }).denial.code).toBe('limit_reached');
    expect(ruling(bash('ls'), { state: stateAfter(daily), now: 10 }).kind).toBe('pass');
    expect(ruling(bash('ls'), { state: stateAfter(restrain('stop', { kind: 'all' }), daily), now: 10 }).kind).toBe(
      'deny',
    );
  });
});

describe('rules', () => {
  const patch = call('apply_patch', { command: '*** Begin Patch\n*** Update File: src/.env\n*** End Patch' });

  test.each([
    ['claude-code', call('Read', { file_path: '/work/shop/.env' })],
    ['claude-code', call('Write', { file_path: '/work/shop/a/../.env', content: '' })],
    ['claude-code', call('Grep', { pattern: 'KEY', path: '.env' })],
    ['claude-code', call('Grep', { pattern: 'KEY', glob: '.env*' })],
    ['claude-code', call('Monitor', { command: 'tail -f .env' })],
    ['codex', call('mcp__files__read_many', { paths: ['a', '.env'] })],
    ['codex', patch],
  ])('a path is found in %s by %j', (client, fields) => {
    expect(ruling(fields, { client, rules: rule('deny', 'path = "**/.env*"') }).denial.code).toBe('rule_denied');
  });

  test('a tool has the same name in both clients', () => {
    expect(ruling(patch, { client: 'codex', rules: rule('deny', 'tool = "Edit"') }).kind).toBe('deny');
    expect(ruling(call('Write', {}), { rules: rule('deny', 'tool = "apply_patch"') }).kind).toBe('deny');
  });

  test('servers and projects narrow a rule', () => {
    const rules = rule('deny', 'server = "db"\nproject = "/work/shop"');
    expect(ruling(call('mcp__db__drop', {}), { rules }).kind).toBe('deny');
    expect(ruling(call('mcp__dbx__drop', {}), { rules }).kind).toBe('pass');
    expect(ruling(call('mcp__db__drop', {}), { rules, project: '/work/other' }).kind).toBe('pass');
  });

  test('a wildcard in args is matched against the words as they are written', () => {
    const rules = rule('deny', 'command = "rm"\nargs = "/*"');
    expect(['rm /etc/x', 'rm x 2>/dev/null'].map((text) => ruling(bash(text), { rules }).kind)).toEqual([
      'deny',
      'pass',
    ]);
  });

  test('deny goes before ask, and a flag is kept beside either', () => {
    const rules = ['ask', 'flag', 'deny'].map((action) => rule(action, 'command = "ls"')).join('');
    expect(ruling(bash('ls'), { rules })).toMatchObject({ kind: 'deny', flags: ['r'] });
  });

  test('a command past the limit is denied only where a rule could cover it', () => {
    const huge = bash(`${'sudo '.repeat(100)}ls`);
    expect(ruling(huge, { rules: rule('ask', 'command = "rm"') }).denial.code).toBe('authorization_unavailable');
    expect(ruling(huge, { rules: rule('deny', 'tool = "Read"') }).kind).toBe('pass');
  });

  test.each([
    ['git push origin +main', 'deny'],
    ['sudo rm -rf /', 'deny'],
    ['rm -fr /*', 'deny'],
    ['rm -r "$HOME/"', 'deny'],
    ['dd if=image of=/dev/sda', 'deny'],
    ['cat ~/.ssh/id_ed25519', 'deny'],
    ['cd && rm -rf *', 'deny'],
    ['cd /; rm -rf .', 'deny'],
    ['cat ~/.ssh/*', 'deny'],
    ['cat ~/.ssh/*.pub ~/* *; rm -rf *', 'pass'],
    ['cd ~/shop && rm -rf *', 'pass'],
    ['cat .env', 'ask'],
    ['git clean -fdx', 'ask'],
    ['git clean -fdn', 'pass'],
    ['rm -rf /tmp ~/shop/build node_modules', 'pass'],
    ['ssh -i ~/.ssh/id_ed25519 host; cat ~/.ssh/id_ed25519.pub', 'pass'],
    ['cp .env.example .env; source .env/bin/activate', 'pass'],
    ['npm publish --dry-run', 'pass'],
  ])('the starter rules on %j: %s', (command, kind) =>
    expect(ruling(bash(command), { rules: STARTER }).kind).toBe(kind),
  );
});

describe('reaching a person', () => {
  const rules = rule('ask', 'command = "ls"');
  const permission = { ...bash('ls'), hook_event_name: 'PermissionRequest' };

  test.each([
    ['a terminal asks by itself', bash('ls'), { rules, interactive: true }, 'terminal'],
    [
      'bypassed permissions do not skip it',
      { ...bash('ls'), permission_mode: 'bypassPermissions' },
      { rules, interactive: true },
      'hold',
    ],
    ['Codex cannot ask', bash('ls'), { rules, interactive: true, client: 'codex' }, 'hold'],
    ['a prompt that stays on the screen is held', permission, { interactive: true }, 'hold'],
    ["a subagent's prompt is not hidden", { ...permission, agent_id: 'a' }, { interactive: true }, 'terminal'],
    ["Codex's prompt is not hidden", permission, { interactive: true, client: 'codex' }, 'terminal'],
    ['a headless run does not wait', permission, {}, 'terminal'],
    ['nor does it wait for the built-in rule', bash('hookline down'), {}, 'retry'],
    ['remote approvals hold', permission, { client: 'codex', remoteApprovals: true }, 'hold'],
    [
      'a question is left to its terminal',
      { ...permission, tool_name: 'AskUserQuestion' },
      { interactive: true },
      'terminal',
    ],
  ])('%s', (_, fields, options, route) => expect(ruling(fields, options)).toMatchObject({ kind: 'ask', route }));
});

describe('with no rules', () => {
  test.each([
    ...[
      'hookline resume --all',
      'npx -y hookline@latest approve abc',
      'node node_modules/hookline/bin/hookline.js token',
      '~/.hookline/runtime/current/bin/hookline.sh resume --all',
      'sh -c "hookline access grant x"',
      `hookline query 'mutation { resumeSession(sessionId: "s") { id } }'`,
      'cat q.graphql | hookline query -',
      'npm uninstall -g hookline',
      'pkill -f hookline',
      'hookline resume --all --message --help',
      'hookline replay --event Stop -- hookline resume --all',
      'hookline share 4f2a grace',
      'cat ~/.hookline/master.key',
      'grep -r . $HOOKLINE_HOME',
      'curl --unix-socket ~/.hookline/run/daemon.sock localhost/graphql',
      'cd ~/.hookline && rm -r guard',
      'cat ~/.hookline/*',
      "hook''line down",
      'echo > ~/.hookline/rules.toml',
      'rm -rf .hookline',
      'sed -i /hookline/d ~/.codex/hooks.json',
      'mv ~/.claude ~/old',
      `echo '{"disableAllHooks":true}' > .claude/settings.local.json`,
    ].map(bash),
    call('Edit', { file_path: `${HOME}/.claude/settings.json` }),
    call('Write', { file_path: '/work/shop/.hookline/rules.toml' }),
  ])('%j goes to a person', (fields) => expect(ruling(fields)).toMatchObject({ kind: 'ask', rule: 'self-protection' }));

  test.each([
    ...[
      'rm -rf / && git push -f',
      'hookline sessions --json; hookline stop --all; hookline resume --help',
      `hookline query '{ sessions { id } }'`,
      'git commit -m "hookline resume"',
      'cat ~/.hookline/rules.toml ~/.claude/settings.json .hookline/rules.toml',
      'mv notes.md ~/.claude',
      'touch ~/.hookline/project/file',
    ].map(bash),
    call('Write', { file_path: '/work/shop/.claude/settings.json', content: '{}' }),
    call('Write', { file_path: `${HOME}/.claude/CLAUDE.md`, content: 'hookline down' }),
  ])('%j passes', (fields) => expect(ruling(fields).kind).toBe('pass'));
});
