/**
 * Usage is summed over stretches of several lengths, so that any range of quarters is a few rows however much work lies
 * in it. Lengths are in quarters, longest first, and each is a multiple of the next. Every length costs a commit one
 * more row, so only the sums without projects have the short ones that make up a local day.
 */
import type { Transaction } from './engine.ts';
import type { Tables } from './tables.ts';
import { addTokenColumns, NO_TOKENS } from './token-columns.ts';

export const USAGE_SPANS = {
  usage_by_time: [1536, 48, 16, 4, 1],
  usage_by_project: [6144, 768, 96, 1],
} as const;

/** A change to one quarter. */
export type UsageChange = Omit<Tables['usage_by_project'], 'span'>;

function summed<Row extends Omit<UsageChange, 'project_key'>>(changes: Row[], spans: readonly number[]) {
  const sums = new Map<string, Row & { span: number }>();
  for (const change of changes) {
    const { client, model, tier } = change;
    const kind = `${'project_key' in change && change.project_key} ${client} ${tier} ${model}`;
    for (const span of spans) {
      const start = Math.floor(change.start / span) * span;
      const sum = sums.getOrInsertComputed(`${span} ${start} ${kind}`, () => ({
        ...change,
        ...NO_TOKENS,
        responses: 0,
        span,
        start,
      }));
      sum.responses += change.responses;
      addTokenColumns(sum, change);
    }
  }
  return [...sums.values()];
}

export async function addToUsageSums(tx: Transaction, changes: UsageChange[]): Promise<void> {
  const key = ['owner', 'span', 'start', 'client', 'model', 'tier'] as const;
  const withoutProject = changes.map(({ project_key, ...change }) => change);
  await tx.add('usage_by_time', summed(withoutProject, USAGE_SPANS.usage_by_time), [...key]);
  await tx.add('usage_by_project', summed(changes, USAGE_SPANS.usage_by_project), [...key, 'project_key']);
}
