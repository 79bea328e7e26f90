import { expect, test } from 'bun:test';
import { hookAnswers } from '../../test/support/hook-answers.ts';
import { verdicts } from './verdicts.ts';

const both = (event, result) =>
  Object.fromEntries(
    Object.entries(verdicts).map(([client, verdictOn]) => {
      const { effect, rejected } = verdictOn(event, { exitCode: 0, stdout: '', stderr: '', ...result });
      return [client, rejected ? `${effect}!` : effect];
    }),
  );

test.each(hookAnswers)('PreToolUse answered with $name', ({ result, expected }) => {
  expect(both('PreToolUse', result)).toEqual(expected);
});

const permission = (decision) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
const BLOCK = '{"decision":"block","reason":"no"}';

test.each([
  ['Stop', BLOCK, 'keep_going', 'keep_going'],
  ['Stop', '{}', 'none', 'none'],
  ['Stop', 'done', 'none', 'none!'],
  ['UserPromptSubmit', BLOCK, 'block', 'block'],
  ['UserPromptSubmit', '{"continue":false}', 'halt', 'block'],
  ['UserPromptSubmit', 'note', 'context', 'context'],
  ['SessionStart', 'note', 'context', 'context'],
  ['PostToolUse', BLOCK, 'feedback', 'feedback'],
  ['PostToolUse', '{"continue":false}', 'halt', 'feedback'],
  ['PermissionRequest', permission({ behavior: 'allow' }), 'allow', 'allow'],
  ['PermissionRequest', permission({ behavior: 'deny' }), 'block', 'block'],
  ['PermissionRequest', permission({ behavior: 'deny', interrupt: true }), 'block_and_halt', 'none!'],
  ['PreCompact', '{}', 'context', 'none'],
])('%s answered with %s', (event, stdout, claudeCode, codex) => {
  expect(both(event, { stdout })).toEqual({ 'claude-code': claudeCode, codex });
});

test('a timeout blocks nothing, and a worktree hook must name a path', () => {
  expect(both('PreToolUse', { exitCode: null })).toEqual({ 'claude-code': 'none!', codex: 'none!' });
  expect(both('WorktreeCreate', { stdout: '{}' })['claude-code']).toBe('block!');
  expect(both('PreModelRequest', { stdout: BLOCK }).codex).toBe('none');
});
