// Tokens in a Codex rollout: one record per response today, and only running totals in older versions.
import type { ResponseFact } from '../../model/fact.ts';
import { asObject, type JsonObject } from '../../model/json.ts';
import type { Tokens } from '../../model/tokens.ts';
import { asId } from '../transcript-reading.ts';
import { tokensOf } from './transcript-content.ts';

export interface UsageState {
  threadId?: string;
  turnId?: string;
  model?: string;
  /** The thread whose history this one may replay. */
  originId?: string;
  /** The totals go on from the parent's, whose lines are not copied. */
  inheritsTotal?: boolean;
  hasRecords?: boolean;
  total?: Tokens;
}

/** Thread and turn ids are version 7 UUIDs, which sort by the time at which they were made. */
export const isTimeOrdered = (id: string | undefined): id is string =>
  /^[\da-f]{8}-[\da-f]{4}-7[\da-f-]{21}$/.test(id ?? '');

export function recordedResponse(state: UsageState, record: JsonObject): ResponseFact | undefined {
  const [usage, responseId] = [asObject(record.usage), asId(record.response_id)];
  if (!usage || !responseId) return;
  state.hasRecords = true;
  return {
    kind: 'response',
    responseId,
    model: asId(record.model) ?? state.model ?? 'unknown',
    tokens: tokensOf(usage),
  };
}

function growth(from: Tokens | undefined, to: Tokens): Tokens {
  const grown = { ...to };
  for (const [count, before] of Object.entries(from ?? {})) grown[count as keyof Tokens] -= before;
  // A total that fell has started again from nothing.
  return Object.values(grown).some((count) => count < 0) ? to : grown;
}

const spelled = (tokens: Tokens | undefined): string => Object.values(tokens ?? {}).join('.');

/**
 * A running total has no id, so it is named by its turn and its counts, which a replay keeps. Where turns have no
 * ids, it is named by its thread, and is an echo if the thread that it came from reached the same total.
 */
export function countedResponse(state: UsageState, event: JsonObject): ResponseFact | undefined {
  const info = asObject(event.info);
  const [totalUsage, lastUsage] = [asObject(info?.total_token_usage), asObject(info?.last_token_usage)];
  if (!totalUsage || state.hasRecords) return;
  const [before, total] = [state.total, tokensOf(totalUsage)];
  state.total = total;
  if (spelled(before) === spelled(total) || (!before && state.inheritsTotal)) return;
  const tokens = lastUsage ? tokensOf(lastUsage) : growth(before, total);
  if (!Object.values(tokens).some(Boolean)) return;
  const response = { kind: 'response', model: state.model ?? 'unknown', tokens } as const;
  if (isTimeOrdered(state.turnId)) return { ...response, responseId: `${state.turnId}/${spelled(total)}` };
  const echoOf = state.originId && `${state.originId}/${spelled(total)}`;
  return { ...response, responseId: `${state.threadId}/${spelled(total)}`, echoOf };
}
