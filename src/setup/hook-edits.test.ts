import { describe, expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { homeAt } from '../home/home.ts';
import { homeOfHookCommand, hookCommand } from '../home/hook-command.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import { handlersIn, homeOfHandler, ownHandlersIn, withHooks, withoutHooks } from './hook-edits.ts';

const home = homeAt('/home/dev/.hookline');
const [claude, codex] = CLIENT_NAMES.map((client) => ({ home, client }));
const EVENTS = ['PreToolUse', 'Stop', 'SessionEnd', 'Interrupt', 'PostToolUse'];
const theirs = { hooks: [{ type: 'command', command: 'say done' }] };
const parsed = (text) => JSON.parse(text.replace(/^\uFEFF/, ''));

test('the definition is the one that users have trusted: it may never change', () => {
  const command =
    "cd '/home/dev/.hookline/runtime/current' 2>/dev/null && [ -r bin/hook.sh ] || { cat >/dev/null; exit 0; }; hookline_client=codex; . bin/hook.sh";
  const timeouts = {
    PreToolUse: 3660,
    PermissionRequest: 3660,
    PreSkillShellCommand: 3660,
    Stop: 30,
    SessionEnd: 3,
    Interrupt: 3,
  };
  const { hooks } = parsed(withHooks('', codex, Object.keys(timeouts)));
  for (const [event, timeout] of Object.entries(timeouts)) {
    expect(hooks[event]).toEqual([{ hooks: [{ type: 'command', command, timeout }] }]);
  }
});

test('a command is recognised with its home, whatever the path holds', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...`a '"$\\\n;é`), minLength: 1 }), (name) => {
      expect(homeOfHookCommand(hookCommand(homeAt(`/x/${name}`), 'codex'))).toBe(`/x/${name}`);
    }),
    { seed: 1 },
  );
  expect(homeOfHookCommand('cd /x/runtime/current && . bin/hook.sh')).toBeUndefined();
});

describe('settings in any shape and layout', () => {
  const handler = fc.record({ type: fc.constant('command'), command: fc.string({ unit: 'grapheme' }) });
  const group = fc.record(
    { matcher: fc.string(), hooks: fc.array(handler, { maxLength: 2 }) },
    { requiredKeys: ['hooks'] },
  );
  const hooks = fc.dictionary(fc.constantFrom(...EVENTS, 'Future'), fc.array(group, { maxLength: 3 }));
  const settings = fc.record({ a: fc.jsonValue({ maxDepth: 2 }), hooks, 設定: fc.string() }, { requiredKeys: [] });
  const saved = fc
    .tuple(
      settings,
      fc.constantFrom(0, 2, 4, '\t'),
      fc.constantFrom('\n', '\r\n', '\n\n'),
      fc.constantFrom('', '\uFEFF', '\n'),
      fc.constantFrom('', '\n'),
    )
    .map(
      ([value, indent, lineEnd, start, end]) =>
        start + (JSON.stringify(value, null, indent) + end).replaceAll('\n', lineEnd),
    );
  const events = fc.subarray(EVENTS, { minLength: 1 });
  const holds = (check) =>
    fc.assert(fc.property(saved, fc.constantFrom(claude, codex), events, events, check), { seed: 2027, numRuns: 200 });
  const others = (text) => handlersIn(text).filter((placed) => !homeOfHandler(placed));

  test('keep every value and every hook in its place', () =>
    holds((text, owner, first, second) => {
      const edited = withHooks(withHooks(text, owner, first), owner, second);
      expect({ ...parsed(edited), hooks: 0 }).toEqual({ ...parsed(text), hooks: 0 });
      for (const event of [...EVENTS, 'Future']) {
        const on = (placed) => placed.event === event;
        expect(others(edited).filter(on)).toEqual(others(text).filter(on));
        expect(ownHandlersIn(edited, owner).filter(on)).toHaveLength(second.includes(event) ? 1 : 0);
      }
    }));

  test('are not changed by a second install, and come back byte for byte', () =>
    holds((text, owner, wanted) => {
      const installed = withHooks(text, owner, wanted);
      expect(withHooks(installed, owner, wanted)).toBe(installed);
      expect(withoutHooks(installed, owner, text)).toBe(text);
    }));

  test('keep what the user changed after the install', () =>
    holds((text, owner, wanted) => {
      const changed = JSON.stringify({ ...parsed(withHooks(text, owner, wanted)), theme: 'new' });
      const removed = withoutHooks(changed, owner, text);
      expect({ ...parsed(removed), hooks: 0 }).toEqual({ ...parsed(text), theme: 'new', hooks: 0 });
      expect(handlersIn(removed)).toEqual(others(text));
    }));
});

test("new lines follow the file's line ends and indentation", () => {
  const edited = withHooks('{\r\n\t"theme": "dark"\r\n}\r\n', claude, EVENTS);
  expect(edited).toBe(`${JSON.stringify(parsed(edited), null, '\t')}\n`.replaceAll('\n', '\r\n'));
});

test('a byte-order mark stays for Claude Code, and goes for Codex, which would ignore the file', () => {
  expect(withHooks('\uFEFF{}', claude, EVENTS)).toStartWith('\uFEFF{');
  expect(withHooks('\uFEFF{}', codex, EVENTS)).toStartWith('{');
});

test('a Codex hook that came after ours keeps its place, and so its trust', () => {
  const settings = parsed(withHooks('', codex, ['Stop']));
  settings.hooks.Stop.push(theirs);
  expect(parsed(withoutHooks(JSON.stringify(settings), codex)).hooks.Stop).toEqual([{ hooks: [] }, theirs]);
});

test('an altered or doubled handler is put right', () => {
  const intact = withHooks('', claude, ['PreToolUse', 'Stop']);
  const settings = parsed(intact);
  settings.hooks.PreToolUse[0].matcher = 'Bash';
  settings.hooks.Stop.push(settings.hooks.Stop[0]);
  expect(parsed(withHooks(JSON.stringify(settings), claude, ['PreToolUse', 'Stop']))).toEqual(parsed(intact));
});

test("another Hookline home's hooks are left alone", () => {
  const other = withHooks('', { ...claude, home: homeAt('/srv/other') }, EVENTS);
  expect(withoutHooks(withHooks(other, claude, EVENTS), claude)).toBe(other);
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'line 3: this is not valid JSON (comma expected)'],
  ['{\n// note\n}', 'line 2: this is not valid JSON (invalid comment token)'],
  ['{"a": 1,\n}', 'line 2: this is not valid JSON'],
  ['['.repeat(201), 'nested too deeply'],
  ['\n[]', 'line 2: the settings must be a JSON object'],
  ['{\n"hooks": []}', 'line 2: "hooks" must be an object'],
  ['{"hooks": {\n"Stop": {}}}', 'line 2: "Stop" must be a list'],
  ['{"hooks": {},\n"hooks": {}}', 'line 2: "hooks" appears twice'],
  ['{"a": {"b": 1, "b": 2}, "hooks": {"Stop": [],\n"Stop": []}}', 'line 2: "Stop" appears twice'],
])('%j is refused', (text, message) => {
  expect(() => withHooks(text, claude, EVENTS)).toThrow(message);
});
