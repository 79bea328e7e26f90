// What the parameters of the MCP tools are made of.
import { z } from 'zod';
import { MAX_ID_CHARACTERS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';

const MAX_MODEL_CHARACTERS = 120;

/** Claude Code's templates send an empty string for a field that the payload lacks, and Codex's pass a null on. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional()).optional();

export const name = z.string().max(MAX_ID_CHARACTERS);
export const id = name.min(1).refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must be printable');
/** Claude Code's templates send a number as text. */
export const whole = (least: number, most = Number.MAX_SAFE_INTEGER) =>
  optional(z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.int().min(least).max(most)));

export const lifecycleFields = (events: string[]) => ({
  session_id: id,
  event_name: optional(z.enum(events)),
  hook_event_name: optional(z.enum(events)).describe('The same as event_name. If both are sent, they must agree.'),
  model: optional(z.string().max(MAX_MODEL_CHARACTERS)),
  turn_id: optional(id),
  tool_name: optional(name),
  tool_use_id: optional(id),
  agent_id: optional(id),
  cwd: optional(z.string()).describe('Not stored.'),
  transcript_path: optional(z.string()).describe('Not stored.'),
});

export const metadataOnly = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `This tool takes metadata only, and not ${issue.keys.join(', ')}`
        : undefined,
  });

/** The event under its one name, and without its paths. */
export function lifecyclePayload<Event extends z.infer<z.ZodObject<ReturnType<typeof lifecycleFields>>>>(event: Event) {
  const { event_name, hook_event_name = event_name, cwd: _cwd, transcript_path: _path, ...kept } = event;
  if (!hook_event_name) throw new Problem('invalid', 'event_name is required.');
  if (hook_event_name !== (event_name ?? hook_event_name))
    throw new Problem('invalid', 'event_name and hook_event_name must agree.');
  return { ...kept, hook_event_name };
}

export const authorizationFields = {
  event_name: z.literal('PreToolUse'),
  session_id: id,
  tool_name: name.min(1),
  tool_use_id: id,
};
