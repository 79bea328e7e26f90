// The three places where Claude Code writes tokens: assistant lines, the record of side requests, and `cost-state`.
import type { ResponseFact, TotalFact } from '../../model/fact.ts';
import { asObject, type JsonObject } from '../../model/json.ts';
import type { Tokens } from '../../model/tokens.ts';
import { asId } from '../transcript-reading.ts';
import { tokensOf } from './transcript-content.ts';

export interface UsageState {
  /** The model of the side request whose answer comes next. */
  askedModel?: string;
}

/** An error notice poses as an assistant line, under a model of this name. */
export const modelOf = (line: JsonObject): string | undefined => {
  const model = asId(asObject(line.message)?.model);
  return model === '<synthetic>' ? undefined : model;
};

export const responseIdOf = (line: JsonObject): string | undefined =>
  asId(asObject(line.message)?.id) ?? asId(line.requestId) ?? asId(line.uuid);

export function assistantResponse(line: JsonObject): ResponseFact | undefined {
  const message = asObject(line.message);
  const [usage, responseId] = [asObject(message?.usage), responseIdOf(line)];
  if (!usage || !responseId || message?.model === '<synthetic>') return;
  return { kind: 'response', responseId, model: modelOf(line) ?? 'unknown', tokens: tokensOf(usage) };
}

export function sideResponse(state: UsageState, line: JsonObject): ResponseFact[] {
  const call = asObject(line.attachment);
  if (call?.type !== 'model_call') return [];
  state.askedModel = asId(asObject(call.sent)?.model) ?? state.askedModel;
  const answer = asObject(call.came);
  const [usage, responseId] = [asObject(answer?.usage), asId(answer?.requestId) ?? asId(line.uuid)];
  if (!usage || !responseId) return [];
  return [{ kind: 'response', responseId, model: state.askedModel ?? 'unknown', tokens: tokensOf(usage) }];
}

export function runningTotal(line: JsonObject): TotalFact {
  const byModel = new Map<string, Tokens>();
  for (const [name, value] of Object.entries(asObject(line.modelUsage) ?? {})) {
    const model = asId(name);
    const usage = asObject(value);
    if (!model || !usage) continue;
    const tokens = tokensOf({
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_input_tokens: usage.cacheReadInputTokens,
      cache_creation_input_tokens: usage.cacheCreationInputTokens,
      cache_creation: { ephemeral_1h_input_tokens: usage.cacheCreationEphemeral1hInputTokens },
    });
    byModel.set(model, tokens);
  }
  return { kind: 'total', byModel: Object.fromEntries(byModel) };
}
