import type { CallToolResult } from '@modelcontextprotocol/server';
import { decisionFormats } from '../../clients/decisions.ts';
import type { SessionClient } from '../../model/client.ts';
import type { Answer, Question } from '../../model/decision.ts';

/** As text, since the clients' hooks read nothing else. */
export const jsonResult = (value: unknown): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
});

/** A client takes the text for the hook's output, and Codex fails a hook over any field that it does not know. */
export const hookResult = (outcome: {
  status: 'stored' | 'duplicate' | 'ignored';
  reason?: string;
}): CallToolResult => ({
  ...jsonResult({}),
  structuredContent: outcome,
});

const ANY_CALL: Question = { gate: 'call', eventName: 'PreToolUse', sessionId: '' };

export const decisionResult = (client: SessionClient, answer: Answer | undefined): CallToolResult =>
  jsonResult((answer && decisionFormats[client].outputOf(ANY_CALL, answer)) ?? {});

export const AUTHORIZERS = { tool_authorize: 'claude-code', tool_authorize_codex: 'codex' } as const;

export const errorResult = (error: {
  code: string;
  message: string;
  retry_after_seconds?: number;
}): CallToolResult => ({
  ...jsonResult({ error }),
  isError: true,
});

/** Both clients run the call when a hook's tool fails, so a guard's failure is a denial. `_meta` has the cause. */
export function failureResult(tool: string, error: Parameters<typeof errorResult>[0]): CallToolResult {
  if (!Object.hasOwn(AUTHORIZERS, tool)) return errorResult(error);
  const client = AUTHORIZERS[tool as keyof typeof AUTHORIZERS];
  return {
    ...decisionResult(client, { kind: 'deny', reason: 'authorization_unavailable' }),
    _meta: { 'hookline/error': error },
  };
}
