import { expect, test } from 'bun:test';
import { readDiff } from './diff-lines.ts';

const marked = (diff) => readDiff(diff).lines.map(({ kind, text }) => `${kind}: ${text}`);

test('lines that an edit only quotes are shown once, as kept', () => {
  const diff = '--- /a.ts\n+++ /a.ts\n@@\n-one\n-two\n-three\n+one\n+2\n+three';
  expect(readDiff(diff).path).toBe('/a.ts');
  expect(marked(diff)).toEqual(['kept: one', 'removed: two', 'added: 2', 'kept: three']);
});

test('a patch keeps the names of its files, and loses its frame', () => {
  expect(marked('*** Begin Patch\n*** Update File: a\n x\n-y\n+z\n*** Delete File: b\n*** End Patch\n')).toEqual([
    'heading: Update File: a',
    'kept: x',
    'removed: y',
    'added: z',
    'heading: Delete File: b',
  ]);
});

test('content that looks like a header is content', () => {
  expect(marked('--- /a.sql\n+++ /a.sql\n@@\n--- a comment\n+++ counter')).toEqual([
    'removed: -- a comment',
    'added: ++ counter',
  ]);
});

test('a change too large to compare is shown whole', () => {
  const lines = (sign) => Array.from({ length: 5000 }, (_, index) => `${sign}${sign}${index}`).join('\n');
  const { added, removed } = Object.groupBy(readDiff(`${lines('-')}\n${lines('+')}`).lines, ({ kind }) => kind);
  expect([added.length, removed.length]).toEqual([5000, 5000]);
});
