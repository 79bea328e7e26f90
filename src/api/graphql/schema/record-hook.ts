import type { FieldName } from '../../../clients/catalogues.ts';
import { clientNamed } from '../../../model/client.ts';
import { newEventId, preciseNow } from '../../../model/hook-event.ts';
import { Problem } from '../../../model/problem.ts';
import { structured } from '../../../model/structured.ts';
import { hooksById } from '../../../query/hooks.ts';
import { parsePayload } from '../../../record/normaliser.ts';
import { builder } from '../builder.ts';
import { HookRef } from '../refs.ts';
import { EventType } from './hook.ts';

const TEXT_FIELDS = {
  toolName: 'tool_name',
  toolUseId: 'tool_use_id',
  prompt: 'prompt',
  cwd: 'cwd',
  transcriptPath: 'transcript_path',
  permissionMode: 'permission_mode',
  agentId: 'agent_id',
  agentType: 'agent_type',
  error: 'error',
  reason: 'reason',
  source: 'source',
  lastAssistantMessage: 'last_assistant_message',
} satisfies Record<string, FieldName>;

const RecordHookInput = builder.inputType('RecordHookInput', {
  fields: (t) => ({
    sessionId: t.string({ required: true }),
    eventType: t.field({ type: EventType, required: true }),
    client: t.string({ description: 'claude-code (the default) or codex.' }),
    toolInput: t.string({ description: 'JSON, or plain text.' }),
    toolResponse: t.string({ description: 'JSON, or plain text.' }),
    stopHookActive: t.boolean(),
    durationMs: t.float(),
    ...Object.fromEntries(Object.keys(TEXT_FIELDS).map((name) => [name, t.string()])),
  }),
});

builder.mutationField('recordHook', (t) =>
  t.field({
    type: HookRef,
    description: 'Stores an event as if a client had sent it. `POST /hook` takes a whole payload.',
    args: { input: t.arg({ type: RecordHookInput, required: true }) },
    async resolve(_, { input }, context) {
      const { intake } = context.services;
      const given: Record<string, unknown> = input;
      const text = JSON.stringify({
        session_id: input.sessionId,
        hook_event_name: input.eventType,
        ...Object.fromEntries(Object.entries(TEXT_FIELDS).map(([name, field]) => [field, given[name] ?? undefined])),
        tool_input: structured(input.toolInput),
        tool_response: structured(input.toolResponse),
        stop_hook_active: input.stopHookActive ?? undefined,
        duration_ms: input.durationMs ?? undefined,
      });
      const at = preciseNow();
      const event = { id: newEventId(at), at, client: clientNamed(input.client ?? 'claude-code'), origin: {}, text };
      const records = intake.normalise(event, parsePayload(text), context.caller.isLocal);
      for (const { item } of records) item.meta = { ...item.meta, isPartial: true };
      await intake.accept(context.viewer.owner, records);
      await intake.settled();
      const [hook] = await hooksById(context, [event.id]);
      if (hook) return hook;
      const outage = intake.outage();
      if (outage) throw new Problem('unavailable', `The event is kept, and will be stored when it can be: ${outage}`);
      throw new Problem('forbidden', 'The event was not stored: its project is excluded in config.toml.');
    },
  }),
);
