import type { SessionClient } from '../model/client.ts';

/** Whose API each client speaks, by the names of OpenTelemetry's `gen_ai.provider.name`. */
export const providers: Record<SessionClient, string> = {
  'claude-code': 'anthropic',
  codex: 'openai',
  bridge: 'unknown',
};
