import type { FieldName, Payload } from '../../../clients/catalogues.ts';
import { asBoolean, asNumber, asText, type Json, type JsonObject, objectsIn, printed } from '../../../model/json.ts';
import { contentOfHooks, fullOutputOfHooks } from '../../../query/hook-content.ts';
import { areConcurrent, KNOWN_EVENTS, OTHER_EVENT, recordedAtOf } from '../../../query/hooks.ts';
import type { HookRow } from '../../../store/tables.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { HookRef, SessionRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';
import { ParsedInput } from './parsed-input.ts';

export const EventType = builder.enumType('EventType', {
  description: '`Other` is any event that this version does not know; `Hook.eventName` has its name.',
  values: [...KNOWN_EVENTS, OTHER_EVENT],
});

const textOf = (value: Json | undefined) => (value === undefined || value === null ? null : printed(value));
const wholeOf = (value: Json | undefined) =>
  Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 31 ? Number(value) : null;
const payloadOf = async (hook: HookRow, context: Context): Promise<Payload> =>
  (await context.load(contentOfHooks, hook))?.payload ?? {};

/** An object of a payload whose fields are all shown as text. `raw` has the ones that are not named. */
const textObject = (name: string, description: string, fields: Record<string, string>) =>
  builder.objectRef<JsonObject>(name).implement({
    description,
    fields: (t) => ({
      raw: t.string({ resolve: (object) => JSON.stringify(object) }),
      ...Object.fromEntries(
        Object.entries(fields).map(([field, key]) => [
          field,
          t.string({ nullable: true, resolve: (object) => textOf(object[key]) }),
        ]),
      ),
    }),
  });

const BatchCall = textObject('BatchCall', 'A call in a PostToolBatch. Its response is what the model saw.', {
  toolName: 'tool_name',
  toolUseId: 'tool_use_id',
  toolInput: 'tool_input',
  toolResponse: 'tool_response',
});
const BackgroundTask = textObject('BackgroundTask', 'Work that goes on after the turn has ended.', {
  id: 'id',
  type: 'type',
  status: 'status',
  description: 'description',
  command: 'command',
  agentType: 'agent_type',
});
const SessionCron = textObject('SessionCron', 'A prompt that is scheduled to wake the session.', {
  id: 'id',
  schedule: 'schedule',
  prompt: 'prompt',
});

const TEXT_FIELDS = {
  toolInput: 'tool_input',
  toolResponse: 'tool_response',
  toolUseId: 'tool_use_id',
  prompt: 'prompt',
  promptId: 'prompt_id',
  turnId: 'turn_id',
  cwd: 'cwd',
  transcriptPath: 'transcript_path',
  permissionMode: 'permission_mode',
  model: 'model',
  agentId: 'agent_id',
  agentType: 'agent_type',
  error: 'error',
  reason: 'reason',
  source: 'source',
  trigger: 'trigger',
  message: 'message',
  filePath: 'file_path',
  loadReason: 'load_reason',
  memoryType: 'memory_type',
  lastAssistantMessage: 'last_assistant_message',
  messageId: 'message_id',
  delta: 'delta',
} satisfies Record<string, FieldName>;

HookRef.implement({
  description:
    'One event that a client sent. A field that its payload lacks is null; one that is no string there is JSON.',
  fields: (t) => {
    const fromPayload = <Value>(name: FieldName, read: (value: Json | undefined) => Value) => ({
      nullable: true as const,
      description: `The payload's \`${name}\`.`,
      resolve: async (hook: HookRow, _: unknown, context: Context) => read((await payloadOf(hook, context))[name]),
    });
    const list = (value: Json | undefined) => (Array.isArray(value) ? objectsIn(value) : null);
    return {
      id: t.exposeID('id'),
      session: t.field({ type: SessionRef, resolve: (hook, _, context) => sessionOf(context, hook) }),
      sessionId: t.string({ resolve: async (hook, _, context) => (await sessionOf(context, hook)).row.id }),
      client: t.string({ resolve: async (hook, _, context) => (await sessionOf(context, hook)).row.client }),
      eventType: t.field({ type: EventType, resolve: ({ event }) => (KNOWN_EVENTS.has(event) ? event : OTHER_EVENT) }),
      eventName: t.exposeString('event'),
      toolName: t.exposeString('tool', { nullable: true }),
      recordedAt: t.field({ type: 'Time', description: 'Stamped inside the hook.', resolve: recordedAtOf }),
      concurrent: t.boolean({
        description: 'Another event of the session lies less than 1 ms away, so their order is not known.',
        resolve: (hook, _, context) => context.load(areConcurrent, hook),
      }),
      payload: t.string({
        nullable: true,
        description: 'The whole redacted payload, as JSON.',
        resolve: async (hook, _, context) => (await context.load(contentOfHooks, hook))?.item.body,
      }),
      cutFromBytes: t.field({
        type: 'Long',
        nullable: true,
        description: 'The size of a payload that was over the limit and was cut; null for a whole one.',
        resolve: async (hook, _, context) => (await context.load(contentOfHooks, hook))?.item.meta?.cutFrom,
      }),
      ...Object.fromEntries(
        Object.entries(TEXT_FIELDS).map(([field, name]) => [field, t.string(fromPayload(name, textOf))]),
      ),
      durationMs: t.float(fromPayload('duration_ms', asNumber)),
      index: t.int(fromPayload('index', wholeOf)),
      final: t.boolean(fromPayload('final', asBoolean)),
      isInterrupt: t.boolean(fromPayload('is_interrupt', asBoolean)),
      stopHookActive: t.boolean(fromPayload('stop_hook_active', asBoolean)),
      toolCalls: t.field({ type: [BatchCall], ...fromPayload('tool_calls', list) }),
      backgroundTasks: t.field({ type: [BackgroundTask], ...fromPayload('background_tasks', list) }),
      sessionCrons: t.field({ type: [SessionCron], ...fromPayload('session_crons', list) }),
      parsedInput: t.field({
        type: ParsedInput,
        nullable: true,
        async resolve(hook, _, context) {
          const { tool_name, tool_input } = await payloadOf(hook, context);
          return tool_input === undefined ? null : { tool: asText(tool_name), input: tool_input };
        },
      }),
      toolResponseFull: t.string({
        nullable: true,
        description: 'The archived file that the client wrote for a large output; else `toolResponse`.',
        async resolve(hook, _, context) {
          const content = await context.load(contentOfHooks, hook);
          if (content?.payload.tool_response === undefined) return null;
          return (await context.load(fullOutputOfHooks, { ...content, hook })) ?? textOf(content.payload.tool_response);
        },
      }),
    };
  },
});
