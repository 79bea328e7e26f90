import { z } from 'zod';
import { CALL_OUTCOMES, RUN_OUTCOMES } from '../model/fact.ts';
import type { Note } from '../model/item.ts';
import type { Json } from '../model/json.ts';
import { MAX_ID_CHARACTERS } from '../model/limits.ts';

export const id = z
  .string()
  .max(MAX_ID_CHARACTERS)
  .regex(/^[^\p{Cc}\p{Cs}]+$/u);
/** Its microseconds must stay a safe integer. */
export const time = z.number().min(0).max(Date.UTC(2200, 0));

const text = z.string().optional();
const number = z.number().optional();
const flag = z.boolean().optional();
const placed = { agentId: text, runId: text };
const count = z.number();
const tokens = z.object({ input: count, output: count, cacheRead: count, cacheWrite5m: count, cacheWrite1h: count });
const fact = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape });

/** The store merges facts on trust, so those that come from another machine are checked first. */
export const noteSchema = z.object({
  facts: z.array(
    z.discriminatedUnion('kind', [
      fact('session', {
        cwd: text,
        gitBranch: text,
        model: text,
        title: text,
        version: text,
        parentId: text,
        backgroundTasks: z.int32().optional(),
      }),
      fact('state', { agentId: text, state: z.enum(['working', 'needs_you', 'idle', 'ended']), reason: id.optional() }),
      fact('agent', { agentId: z.string(), type: text, description: text, parentAgentId: text, callId: text }),
      fact('run', {
        runId: text,
        outcome: z.enum(RUN_OUTCOMES).exclude(['running']).optional(),
        endedAt: time.optional(),
      }),
      fact('call', {
        ...placed,
        name: text,
        outputFile: text,
        skill: text,
        responseId: text,
        durationMs: number,
        exitCode: number,
        hasInput: flag,
        hookless: flag,
        copied: flag,
        callId: z.string(),
        startedAt: time.optional(),
        outcome: z.enum(CALL_OUTCOMES).exclude(['running']).optional(),
        output: z.enum(['result', 'summary']).optional(),
        files: z.array(z.object({ path: z.string(), access: z.enum(['read', 'write']) })).optional(),
      }),
      fact('message', {
        ...placed,
        role: z.enum(['user', 'assistant']),
        digest: z.string(),
        repeat: z.int().optional(),
        phase: z.enum(['commentary', 'final_answer']).optional(),
      }),
      fact('response', { ...placed, responseId: z.string(), model: z.string(), tokens, copied: flag, echoOf: text }),
      fact('total', { byModel: z.record(z.string(), tokens) }),
    ]),
  ),
  parts: z
    .array(
      z.object({
        role: z.enum(['user', 'assistant', 'tool_call', 'tool_result']),
        callId: text,
        content: z.custom<Json>(),
      }),
    )
    .optional(),
}) satisfies z.ZodType<Note>;
