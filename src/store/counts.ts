import { quarterOf } from '../model/quarter.ts';
import { tierOf } from '../model/tokens.ts';
import type { Transaction } from './engine.ts';
import type { CallRow, HookRow, ResponseRow, SessionRow, TallyRow, UsageRow } from './tables.ts';
import { addTokenColumns, NO_TOKENS, tokensIn } from './token-columns.ts';
import { addToUsageSums, type UsageChange } from './usage-sums.ts';

export type Sign = 1 | -1;

/** Durations are counted in bands a quarter of a doubling wide, which tell a percentile where to look. */
const durationSlot = (milliseconds: number): number => Math.floor(4 * Math.log2(milliseconds + 1));
export const slotFloorMs = (slot: number): number => {
  const estimate = Math.max(0, Math.floor(2 ** (slot / 4)) - 2);
  return (
    [estimate, estimate + 1, estimate + 2].find((milliseconds) => durationSlot(milliseconds) >= slot) ?? estimate + 3
  );
};

/**
 * Changes to the running counts, gathered over one transaction. A row that changes is counted out (-1) as it was and
 * in (+1) as it is, so the counts always equal a scan of the rows.
 */
export class Counts {
  readonly #tallies = new Map<string, TallyRow>();
  readonly #usage = new Map<string, UsageRow>();
  readonly #sums = new Map<string, UsageChange>();

  constructor(readonly owner: number) {}

  tally(kind: TallyRow['kind'], name: string, detail: string, slot: number, count: number): void {
    const id = `${kind} ${slot} ${name}\n${detail}`;
    const row = this.#tallies.get(id);
    if (row) row.count += count;
    else this.#tallies.set(id, { owner: this.owner, kind, name, detail, slot, count });
  }

  /** One that has no project yet is not counted. */
  session({ project_key }: SessionRow, sign: Sign): void {
    if (project_key !== 0) this.tally('sessions', '', '', project_key, sign);
  }

  hook(hook: HookRow, sign: Sign): void {
    this.tally('hooks', hook.event, hook.tool ?? '', 0, sign);
    this.tally('hook_times', '', '', quarterOf(hook.stamp / 1000), sign);
    if (hook.cwd_key !== null) this.tally('cwd_hooks', '', '', hook.cwd_key, sign);
    if (hook.shape !== null) this.tally('shapes', '', '', hook.shape, sign);
  }

  call(call: CallRow, session: SessionRow, sign: Sign): void {
    if (!call.counted || call.name === null) return;
    session.call_count += sign;
    if (call.outcome === 'failed') session.error_count += sign;
    if (!call.hooked && !call.hookless) session.unhooked_count += sign;
    this.tally('calls', call.name, call.outcome, session.project_key, sign);
    if (call.skill_key !== null) this.tally('skills', String(call.skill_key), '', session.project_key, sign);
    if (call.duration_ms !== null) this.tally('durations', call.name, '', durationSlot(call.duration_ms), sign);
  }

  response(response: ResponseRow, { project_key, client }: SessionRow, sign: Sign): void {
    if (!response.counted) return;
    const { session, model } = response;
    // A remainder is the sum of small requests, so its size says nothing of their tier.
    const tier = response.remainder ? 0 : tierOf(tokensIn(response));
    const quarter = quarterOf(response.at);
    const empty = { owner: this.owner, model, tier, responses: 0, ...NO_TOKENS };
    const bucket = this.#usage.getOrInsertComputed(`${quarter} ${session} ${tier} ${model}`, () => ({
      ...empty,
      quarter,
      session,
    }));
    const sum = this.#sums.getOrInsertComputed(`${quarter} ${project_key} ${client} ${tier} ${model}`, () => ({
      ...empty,
      start: quarter,
      project_key,
      client,
    }));
    for (const row of [bucket, sum]) {
      row.responses += sign;
      addTokenColumns(row, response, sign);
    }
  }

  async save(tx: Transaction): Promise<void> {
    const changed = [...this.#tallies.values()].filter((row) => row.count !== 0);
    await tx.add('tallies', changed, ['owner', 'kind', 'name', 'detail', 'slot']);
    await tx.add('usage', [...this.#usage.values()], ['owner', 'quarter', 'session', 'model', 'tier']);
    await addToUsageSums(tx, [...this.#sums.values()]);
  }
}
