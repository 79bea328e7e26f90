import type { ClientName } from '../model/client.ts';
import { asText } from '../model/json.ts';
import type { Payload } from './catalogues.ts';

/** For a payload from a log, which does not say who sent it. */
export function clientOfPayload({ transcript_path, turn_id, hook_event_name }: Payload): ClientName {
  const isRollout = transcript_path === null || /(^|[/\\])rollout-[^/\\]*$/.test(asText(transcript_path) ?? '');
  return isRollout || (turn_id !== undefined && hook_event_name !== 'MessageDisplay') ? 'codex' : 'claude-code';
}
