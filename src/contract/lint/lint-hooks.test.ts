import { describe, expect, test } from 'bun:test';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { homeAt } from '../../home/home.ts';
import { hookCommand } from '../../home/hook-command.ts';
import { lintHooks } from './lint-hooks.ts';

const table = (commands, more = {}) => ({
  hooks: Object.fromEntries(
    Object.entries(commands).map(([event, command]) => [event, [{ hooks: [{ type: 'command', command, ...more }] }]]),
  ),
});

/** Lints a home with these files, from its project `shop`. */
function lint(files, paths = [], options = {}) {
  const home = scratchFolder();
  mkdirSync(join(home, 'shop/.git'), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    writeFileSync(join(home, name), text.replaceAll('@HOME', home), { mode: name.includes('plain') ? 0o644 : 0o755 });
  }
  const { findings } = lintHooks(paths, { cwd: join(home, 'shop'), env: { HOME: home }, ...options });
  return Object.assign(
    findings.map((finding) => ({ ...finding, file: relative(home, finding.file) })),
    { home },
  );
}

const SETTINGS = { 'claude-code': 'shop/.claude/settings.json', codex: 'shop/.codex/hooks.json' };
const lintHook = (events, name, code, client = 'claude-code') =>
  lint({
    [`shop/${name}`]: code,
    [SETTINGS[client]]: table(Object.fromEntries(events.split(' ').map((event) => [event, `./${name}`]))),
  });
const brief = (findings) => [...findings].map(({ rule, line }) => `${rule}:${line}`);

/** Each reads FIELD on its last line. */
const READERS = [
  ['a.sh', '# FIELD\njq -r .FIELD'],
  ['a.sh', 'input=$(cat)\nx=$(echo "$input" | jq -r \'.FIELD // empty\')'],
  ['a.sh', 'read -r line\njq -r \'\n  "got \\(.cwd) \\(.FIELD)"\' <<< "$line" >> log'],
  ['a.sh', 'json="$(</dev/stdin)"\nprintf \'%s\' "$json" | jq -c \'{cwd, x: .["FIELD"]}\' >> log'],
  [
    'a.sh',
    'IN=$(cat)\nget() { echo "$IN" | jq -r \'.cwd\'; }\nif [ -n "$(jq \'select(.cwd != "") | {FIELD}\' <<<"$IN")" ]; then :; fi',
  ],
  ['a.sh', 'IN=$(cat)\necho "$IN" | python3 -c "\nimport json,sys\nprint(json.load(sys.stdin)[\'FIELD\'])" >> log'],
  ['a.py', 'import json, sys\n"""FIELD"""\ndata = json.load(sys.stdin)\nx = data.get("FIELD", {})'],
  [
    'a.py',
    'import json, sys\ndef main():\n    try:\n        d = json.loads(sys.stdin.read())\n    except ValueError:\n        d = {}\n    log(d)\nif __name__ == "__main__":\n    main()\ndef log(event):\n    note(f"{event[\'FIELD\']}")',
  ],
  [
    'a.py',
    'import json, sys\nclass Hook:\n    def __init__(self):\n        self.data = json.load(sys.stdin)\n    def run(self):\n        return "FIELD" in self.data',
  ],
  ['a.js', "// FIELD\nconst data = JSON.parse(require('fs').readFileSync(0, 'utf8'));\nlog(data.FIELD?.x);"],
  [
    'a.js',
    "let text = '';\nprocess.stdin.on('data', (chunk) => { text += chunk; });\nprocess.stdin.on('end', () => {\n  const { cwd, FIELD: x } = JSON.parse(text); });",
  ],
  [
    'a.mjs',
    "const chunks = [];\nfor await (const chunk of process.stdin) chunks.push(chunk);\nlog(JSON.parse(Buffer.concat(chunks).toString())['FIELD']);",
  ],
  [
    'a.js',
    "const read = () => new Promise((resolve) => { let s = ''; process.stdin.on('data', (c) => s += c).on('end', () => resolve(JSON.parse(s))); });\nread().then((p) => log(p.FIELD));",
  ],
  [
    'a.ts',
    'interface In { FIELD: string }\nconst input = (await Bun.stdin.json()) as In;\nshow(input);\nfunction show({ FIELD }: In): void {}',
  ],
];
const MISTAKES = [
  ['PostToolUse', 'tool_output', 'tool_response'],
  ['SessionEnd', 'end_reason', 'reason'],
  ['InstructionsLoaded', 'reason', 'load_reason'],
  ['MessageDisplay', 'message_text', 'delta'],
  ['PreToolUse', 'toolName', 'tool_name'],
];

describe('fields', () => {
  test.each(READERS)('each wrong name is found, and its correction is not, in %s: %j', (name, code) => {
    for (const [event, wrong, right] of MISTAKES) {
      const expected = {
        file: `shop/${name}`,
        line: code.split('\n').length,
        rule: 'unknown-field',
        message: `${event} never carries ${wrong}`,
        fix: `Read ${right}.`,
      };
      expect([...lintHook(event, name, code.replaceAll('FIELD', wrong))]).toEqual([expected]);
      expect(brief(lintHook(event, name, code.replaceAll('FIELD', right)))).toEqual([]);
    }
  });

  test.each([
    ['a.sh', '# .tool_output\necho "no .tool_output here" >&2\njq \'.tool_response # not .tool_output\n\''],
    ['a.sh', 'jq .tool_output results.json; curl -s localhost | jq .tool_output; jq .tool_input.tool_output'],
    ['a.sh', "jq '.tool_response // .tool_output'"],
    ['a.py', 'd = json.load(sys.stdin)\nx = d.get("tool_response")\nif x is None:\n    x = d.get("tool_output")'],
    ['a.sh', "jq '.at = now | .tool_input | .anything' >> log"],
    [
      'a.py',
      'import json, sys\nd = json.load(sys.stdin)\nd["at"] = 1\nx = d["at"], d.get("tool_output") or d.get("tool_response"), d.items()\njson.load(open("x"))["tool_output"]',
    ],
    [
      'a.js',
      "const d = JSON.parse(fs.readFileSync(0));\n/* d.tool_output */ const s = 'd.tool_output', o = { tool_output: d.tool_response ?? d.tool_output };\nconst f = (d) => d.other; f(o); o.tool_output;",
    ],
  ])('what is no read of a missing field is no finding, in %s: %j', (name, code) => {
    expect(brief(lintHook('PostToolUse', name, code))).toEqual([]);
  });

  test.each([
    [
      'a.sh',
      'in=$(cat)\ncase "$(jq -r .hook_event_name <<<"$in")" in\n  SessionEnd) jq .reason <<<"$in" ;;\n  InstructionsLoaded) jq .reason <<<"$in" ;;\nesac',
    ],
    [
      'a.sh',
      'in=$(cat); e=$(jq -r .hook_event_name <<<"$in")\n[[ $e == SessionEnd ]] && jq .reason <<<"$in"\n[ "$e" = InstructionsLoaded ] || exit 0\njq .reason <<<"$in"',
    ],
    [
      'a.py',
      'd = json.load(sys.stdin)\nif d["hook_event_name"] in ("SessionEnd",): d["reason"]\nelse:\n    d["reason"]',
    ],
    [
      'a.js',
      "const d = JSON.parse(fs.readFileSync(0));\nswitch (d.hook_event_name) {\n  case 'SessionEnd': log(d.reason); break;\n  case 'InstructionsLoaded': log(d.reason);\n}",
    ],
  ])('a script for two events is checked branch by branch, in %s', (name, code) => {
    expect(brief(lintHook('SessionEnd InstructionsLoaded', name, code))).toEqual(['unknown-field:4']);
  });

  test('the elements of a batch are checked', () => {
    const readers = {
      'a.sh': "jq '.tool_calls[] | .tool_output'",
      'a.py': '[c["tool_output"] for c in json.load(sys.stdin)["tool_calls"]]',
      'a.js': 'JSON.parse(fs.readFileSync(0)).tool_calls.map((call) => call.tool_output)',
    };
    for (const [name, code] of Object.entries(readers))
      expect([...lintHook('PostToolBatch', name, code)]).toMatchObject([{ fix: 'Read tool_calls[].tool_response.' }]);
  });

  test('the payload is followed through local imports and sourced files', () => {
    const findings = lint({
      'shop/io.ts': 'export async function readInput() { return JSON.parse(await Bun.stdin.text()); }',
      'shop/a.ts': "import { readInput } from './io.js';\n(await readInput()).tool_output;",
      'shop/lib.sh': 'IN=$(cat)\nfield() { jq -r ".$1" <<<"$IN"; }',
      'shop/b.sh': 'DIR="$(cd "$(dirname "$0")" && pwd)"\n. "$DIR/lib.sh"\nfield end_reason',
      [SETTINGS['claude-code']]: table({
        PostToolUse: 'npx tsx "$CLAUDE_PROJECT_DIR"/a.ts',
        SessionEnd: 'timeout 5 bash b.sh',
      }),
    });
    expect(findings.map(({ file, fix }) => `${file} ${fix}`)).toEqual([
      'shop/a.ts Read tool_response.',
      'shop/lib.sh Read reason.',
    ]);
  });

  test('a field that only the other client sends is a finding', () => {
    expect(brief(lintHook('PostToolUse', 'a.sh', 'jq .duration_ms', 'codex'))).toEqual(['unknown-field:1']);
    expect(brief(lintHook('PostToolUse', 'a.sh', 'jq .duration_ms'))).toEqual([]);
  });

  test('a script on its own is held against every event, or the one that is named', () => {
    const files = { 'shop/plain.sh': '\uFEFFin=$(cat)\r\njq .reason <<<"$in"\r\njq .tool_output <<<"$in"\r\n' };
    expect([...lint(files, ['plain.sh'])]).toMatchObject([{ line: 3, fix: 'Read tool_response.' }]);
    expect(brief(lint(files, ['plain.sh'], { event: 'InstructionsLoaded' }))).toEqual([
      'unknown-field:2',
      'unknown-field:3',
    ]);
    expect(() => lint(files, ['gone.sh'])).toThrow('gone.sh does not exist');
  });
});

test.each([
  ['a.js', 'const a = {}; a.a = a; console.log(JSON.stringify(a));'],
  ['a.js', `let a = [1], b = 'x';${'a = [a, a]; b = b + b;'.repeat(100)} console.log(JSON.stringify(a), b);`],
  ['a.sh', `a=x; f() { f; f; }; f; ./a.sh; ${'a=$a$a;'.repeat(100)} echo $a`],
  ['a.py', 'def f(:\n  ) if "'],
])('code that is endless or broken ends without a finding, in %s', (name, code) => {
  expect(brief(lintHook('PreToolUse', name, code))).toEqual([]);
});

describe('Stop hooks', () => {
  test.each([
    ['a.sh', 'echo \'{"decision":"block","reason":"more"}\'', '[ "$(jq .stop_hook_active)" = true ] && exit 0'],
    ['a.sh', 'npm test >&2 || exit 2', 'grep -q \'"stop_hook_active":true\' && exit 0'],
    [
      'a.sh',
      'jq -n --arg r "$why" \'{decision: "block", reason: $r}\'',
      'jq -e .stop_hook_active >/dev/null && exit 0',
    ],
    [
      'a.py',
      'print(json.dumps({"decision": "block", "reason": why}))',
      'if json.load(sys.stdin).get("stop_hook_active"): sys.exit(0)',
    ],
    [
      'a.ts',
      "console.error('more'); process.exit(2);",
      'const { stop_hook_active } = await Bun.stdin.json(); if (stop_hook_active) process.exit(0);',
    ],
  ])('one that blocks must check stop_hook_active, in %s: %j', (name, block, check) => {
    const comment = `${name.endsWith('.ts') ? '//' : '#'} stop_hook_active`;
    for (const client of Object.keys(SETTINGS)) {
      expect(brief(lintHook('Stop', name, `${comment}\n${block}`, client))).toEqual(['stop-loop:2']);
      expect(brief(lintHook('Stop', name, `${check}\n${block}`, client))).toEqual([]);
    }
    expect(brief(lintHook('UserPromptSubmit', name, block))).toEqual([]);
  });
});

describe('answers', () => {
  const deny = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'no' };
  const printers = {
    'a.sh': (json) => `cat <<EOF\n${json.replace('"no"', '"$why"')}\nEOF`,
    'a.py': (json) =>
      `answer = ${json.replace('false', 'False').replace('"no"', 'why')}\njson.dump(answer, sys.stdout)`,
    'a.js': (json) =>
      `const say = (answer) => console.log(JSON.stringify(answer));\nsay(${json.replace('"no"', 'why')});`,
  };

  test.each([
    [{ hookSpecificOutput: deny }, []],
    [{ hookSpecificOutput: deny, continue: false }, ['codex']],
    [{ hookSpecificOutput: { ...deny, permissionDecision: 'ask' } }, ['codex']],
    [{ hookSpecificOutput: { ...deny, hookEventName: undefined } }, ['claude-code', 'codex']],
    [{ decision: 'deny', reason: 'no' }, ['claude-code', 'codex']],
    [{ permissionDecision: 'deny' }, ['claude-code', 'codex']],
  ])('%j is refused by %j', (answer, refusers) => {
    for (const [name, print] of Object.entries(printers))
      for (const client of Object.keys(SETTINGS)) {
        const rules = lintHook('PreToolUse', name, print(JSON.stringify(answer)), client).map(({ rule }) => rule);
        expect([name, client, rules]).toEqual([name, client, refusers.includes(client) ? ['rejected-answer'] : []]);
      }
  });

  test('exit codes, plain text and async count', () => {
    const denial = `echo '${JSON.stringify({ hookSpecificOutput: deny })}'`;
    expect(brief(lintHook('PreToolUse', 'a.sh', `${denial}\nexit 1`, 'codex'))).toEqual(['rejected-answer:1']);
    expect(brief(lintHook('PreToolUse', 'a.sh', 'exit 2', 'codex'))).toEqual(['rejected-answer:1']);
    expect(brief(lintHook('PreToolUse', 'a.sh', 'echo no >&2; exit 2', 'codex'))).toEqual([]);
    expect(brief(lintHook('Stop', 'a.sh', 'echo "Done at $(date)"', 'codex'))).toEqual(['rejected-answer:1']);
    expect(brief(lintHook('Stop', 'a.sh', 'echo Done >> log; x=$(echo a)', 'codex'))).toEqual([]);
    expect(brief(lintHook('PreToolUse', 'a.py', 'print({"decision": "block"})'))).toEqual(['rejected-answer:1']);
    expect(
      lint({ 'shop/a.sh': denial, '.claude/settings.json': table({ PreToolUse: './a.sh' }, { async: true }) })[0]
        .message,
    ).toContain('async');
  });

  test('an answer that is built in steps, or that a helper never prints, is no finding', () => {
    const code = `def answer(decision, reason=None):
    if decision == "allow":
        return
    out = {"hookSpecificOutput": {"permissionDecision": decision}}
    out["hookSpecificOutput"]["hookEventName"] = "PreToolUse"
    if reason:
        out["hookSpecificOutput"]["permissionDecisionReason"] = reason
    print(json.dumps(out))
def unused():
    print(json.dumps({"x": 1}))
answer("deny", reason="no") if risky() else answer("allow")`;
    expect(brief(lintHook('PreToolUse', 'a.py', code, 'codex'))).toEqual([]);
  });
});

describe('settings', () => {
  test.each([
    ['.claude/settings.json', table({ PostToolUsee: 'true' }), 'unknown-event:3', 'Rename it to PostToolUse.'],
    ['.codex/hooks.json', table({ Notification: 'true' }), 'unknown-event:3', 'Use one of'],
    ['shop/.claude/settings.local.json', { disableAllHooks: true }, 'hooks-dropped:2', 'Remove disableAllHooks.'],
    ['.claude/settings.json', { cleanupPeriodDays: 'many' }, 'hooks-dropped:2', 'Correct'],
    ['.claude/settings.json', { hooks: { PreToolUse: [{ hooks: [{ type: 'http' }] }] } }, 'hooks-dropped:6', 'Correct'],
    ['.claude/settings.json', { hooks: { Stop: [{ hooks: [{ type: 'http' }] }] } }, 'invalid-hook:6', 'Correct'],
    ['.claude/settings.json', '{\n  // hooks\n}', 'hooks-dropped:2', 'Correct'],
    ['.codex/hooks.json', { version: 1 }, 'hooks-dropped:2', 'Keep only'],
    ['.codex/hooks.json', { hooks: { Stop: [{ hooks: [{ type: 'http', url: 'x' }] }] } }, 'hooks-dropped:7', 'Correct'],
    ['.codex/config.toml', '[hooks.state]\n[features]\nhooks = false', 'hooks-dropped:3', 'Remove'],
    [
      '.codex/config.toml',
      '[[hooks.SessionEnd]]\n[[hooks.SessionEnd.hooks]]\ntype = "command"\ncommand = "jq .end_reason"',
      'unknown-field:4',
      'Read reason.',
    ],
    ['.claude/settings.json', table({ Stop: 'python3 ~/gone.py' }), 'missing-script:8', 'Correct the path'],
    [
      '.claude/settings.json',
      table({ Stop: 'node' }, { args: ['${CLAUDE_PROJECT_DIR}/gone.js'] }),
      'missing-script:8',
      'Correct the path',
    ],
    [
      '.codex/plugins/cache/m/p/1/hooks/hooks.json',
      table({ Stop: '${PLUGIN_ROOT}/gone.sh' }),
      'missing-script:8',
      'Correct the path',
    ],
  ])('%s with %j', (file, content, expected, fix) => {
    const findings = lint({ [file]: content });
    expect(brief(findings)).toEqual([expected]);
    expect(findings[0]).toMatchObject({ file, fix: expect.stringContaining(fix) });
  });

  test('only installed, enabled plugins are read', () => {
    const hooks = table({ SessionEnd: 'jq .end_reason' });
    const findings = lint({
      '.claude/settings.json': { enabledPlugins: { 'off@m': false } },
      '.claude/plugins/installed_plugins.json': {
        plugins: { 'on@m': [{ installPath: '@HOME/on' }], 'off@m': [{ installPath: '@HOME/off' }] },
      },
      'on/hooks/hooks.json': hooks,
      'off/hooks/hooks.json': hooks,
    });
    expect(findings.map(({ file }) => file)).toEqual(['on/hooks/hooks.json']);
  });

  test('a script must be executable, unless an interpreter runs it or the command looks first', () => {
    const files = (command) => ({ 'shop/plain.sh': 'true', '.claude/settings.json': table({ Stop: command }) });
    expect(lint(files('./plain.sh'))[0].message).toEndWith('is not executable');
    for (const command of ['sh plain.sh', '[ -x ./gone.sh ] && ./gone.sh', '"$ELSEWHERE"/gone.sh'])
      expect(brief(lint(files(command)))).toEqual([]);
  });

  test('a script with Windows line ends cannot be run directly, though an interpreter can read it', () => {
    const files = (command) => ({
      'shop/a.py': '#!/usr/bin/env python3\r\npass\r\n',
      '.claude/settings.json': table({ Stop: command }),
    });
    expect(lint(files('./a.py'))[0].message).toEndWith('ends in CRLF');
    expect(brief(lint(files('python3 a.py')))).toEqual([]);
  });

  test("Hookline's own hooks give no finding, and no hook is run", () => {
    const own = hookCommand(homeAt('/nowhere'), 'claude-code');
    const findings = lint({
      '.claude/settings.json': table({ Stop: own, PreToolUse: own, SessionEnd: 'touch @HOME/ran' }),
    });
    expect(brief(findings)).toEqual([]);
    expect(existsSync(join(findings.home, 'ran'))).toBe(false);
  });
});
