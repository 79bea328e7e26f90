// Answers to PreToolUse, with what each real client was seen to do: the effect, and `!` where it reports a failure.
const specific = (fields, more) =>
  JSON.stringify({ ...more, hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
const decision = (permissionDecision, more) => specific({ permissionDecision, permissionDecisionReason: 'no' }, more);
const DENY = decision('deny');

export const hookAnswers = [
  ['nothing', {}, 'none', 'none'],
  ['{}', { stdout: '{}' }, 'none', 'none'],
  ['plain text', { stdout: 'ok' }, 'none', 'none'],
  ['broken JSON', { stdout: '{"a":' }, 'none', 'none!'],
  ['unrelated JSON', { stdout: '{"ok":true}' }, 'none', 'none!'],
  ['deny', { stdout: DENY }, 'block', 'block'],
  ['deny with a message', { stdout: decision('deny', { systemMessage: 'note' }) }, 'block', 'block'],
  ['deny with continue: false', { stdout: decision('deny', { continue: false }) }, 'block_and_halt', 'none!'],
  ['deny with suppressOutput', { stdout: decision('deny', { suppressOutput: true }) }, 'block', 'none!'],
  ['deny with an unknown field', { stdout: decision('deny', { x: 1 }) }, 'block', 'none!'],
  ['deny without a reason', { stdout: specific({ permissionDecision: 'deny' }) }, 'block', 'none!'],
  ['deny without the event', { stdout: DENY.replace('"hookEventName":"PreToolUse",', '') }, 'none!', 'none!'],
  ['deny for another event', { stdout: DENY.replace('PreToolUse', 'PostToolUse') }, 'none!', 'block'],
  ['deny after other text', { stdout: `checking\n${DENY}` }, 'none', 'none'],
  ['deny with exit 1', { stdout: DENY, exitCode: 1 }, 'block', 'none!'],
  ['decision: block', { stdout: '{"decision":"block","reason":"no"}' }, 'block', 'block'],
  ['decision: deny', { stdout: '{"decision":"deny","reason":"no"}' }, 'none!', 'none!'],
  ['continue: false', { stdout: '{"continue":false}' }, 'run_then_halt', 'none!'],
  ['allow', { stdout: decision('allow') }, 'allow', 'none!'],
  ['ask', { stdout: decision('ask') }, 'ask', 'none!'],
  ['defer', { stdout: decision('defer') }, 'defer', 'none!'],
  ['context', { stdout: specific({ additionalContext: 'note' }) }, 'context', 'context'],
  ['exit 1', { exitCode: 1 }, 'none!', 'none!'],
  ['exit 2', { exitCode: 2, stderr: 'no' }, 'block', 'block'],
  ['a silent exit 2', { exitCode: 2 }, 'block', 'none!'],
].map(([name, result, claudeCode, codex]) => ({
  name,
  result: { exitCode: 0, stdout: '', stderr: '', ...result },
  expected: { 'claude-code': claudeCode, codex },
}));
