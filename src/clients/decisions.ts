import type { SessionClient } from '../model/client.ts';
import { claudeCodeDecisions } from './claude-code/decision.ts';
import { codexDecisions } from './codex/decision.ts';
import type { DecisionFormat } from './decision-format.ts';

export const decisionFormats: Record<SessionClient, DecisionFormat> = {
  'claude-code': claudeCodeDecisions,
  codex: codexDecisions,
  bridge: claudeCodeDecisions,
};
