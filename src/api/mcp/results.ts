import type { CallToolResult } from '@modelcontextprotocol/server';
import { decisionFormats } from '../../clients/decisions.ts';
import type { SessionClient } from '../../model/client.ts';
import type { Answer, Question } from '../../model/decision.ts';

/** As text, since the clients' hooks read nothing else. */
export const jsonResult = (value: unknown): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
});

export interface Outcome {
  status: 'stored' | 'duplicate' | 'ignored';
  reason?: string;
}

/** A client takes the text for the hook's output, and Codex fails a hook over any field that it does not know. */
export const hookResult = (outcome: Outcome): CallToolResult => ({
  ...jsonResult({}),
  structuredContent: { ...outcome },
});

const ANY_CALL: Question = { gate: 'call', eventName: 'PreToolUse', sessionId: '' };

export const decisionResult = (client: SessionClient, answer: Answer | undefined): CallToolResult =>
  jsonResult((answer && decisionFormats[client].outputOf(ANY_CALL, answer)) ?? {});

interface ToolError {
  code: string;
  message: string;
  retry_after_seconds?: number;
}

/** Both clients run the call when a hook's tool fails, so a guard's failure is a denial. `_meta` has the cause. */
export const failureResult = (error: ToolError, deniesAs?: SessionClient): CallToolResult =>
  deniesAs
    ? {
        ...decisionResult(deniesAs, { kind: 'deny', reason: 'authorization_unavailable' }),
        _meta: { 'hookline/error': error },
      }
    : { ...jsonResult({ error }), isError: true };
