import { catalogues, type EventName, type Payload } from '../clients/catalogues.ts';
import type { JsonType } from '../model/catalogue.ts';
import type { ClientName } from '../model/client.ts';
import type { Json, JsonObject } from '../model/json.ts';
import { contractOf } from './field-rules.ts';

const EMPTY: Record<JsonType, Json> = {
  string: 'sample',
  number: 1,
  boolean: false,
  object: {},
  array: [],
  null: null,
};
const shell = (command: string): Payload => ({ tool_name: 'Bash', tool_input: { command } });

const VALUES: Payload = {
  ...shell('git status'),
  session_id: '00000000-0000-4000-8000-000000000000',
  transcript_path: '/dev/null',
  agent_transcript_path: '/dev/null',
  permission_mode: 'default',
  prompt: 'Fix the failing test',
  last_assistant_message: 'The test passes now.',
  duration_ms: 12,
  error: 'Exit code 1',
  trigger: 'manual',
  message: 'Permission is needed to use Bash',
  notification_type: 'permission_prompt',
  memory_type: 'Project',
  load_reason: 'session_start',
  delta: 'The test passes now.',
  final: true,
  index: 0,
};

const calls = [{}, shell('git push --force origin main')];
const stops = [{}, { stop_hook_active: true }];
const VARIANTS: Partial<Record<EventName, Payload[]>> = {
  PreToolUse: calls,
  PermissionRequest: calls,
  Stop: stops,
  SubagentStop: stops,
  SessionStart: [{ source: 'startup' }, { source: 'resume' }],
  SessionEnd: [{ reason: 'other' }],
};

/** Made-up payloads that keep the catalogue. */
export function samplePayloads(client: ClientName, event: string, cwd: string): JsonObject[] {
  const tool_response = catalogues[client].sampleShellResult;
  const tool_calls = [{ ...shell('git status'), tool_use_id: 'sample', tool_response: 'On branch main' }];
  const values: JsonObject = { ...VALUES, cwd, hook_event_name: event, tool_response, tool_calls };
  const fields = [...(contractOf(catalogues[client]).get(event)?.fields ?? [])]
    .filter(([path, { required }]) => !path.includes('.') && (required || path in values))
    .map(([path, { types }]) => [path, values[path] ?? (types?.includes('null') ? null : EMPTY[types?.[0] ?? 'null'])]);
  return (VARIANTS[event as EventName] ?? [{}]).map((variant) => ({ ...Object.fromEntries(fields), ...variant }));
}
