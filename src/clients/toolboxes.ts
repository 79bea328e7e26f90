import type { SessionClient } from '../model/client.ts';
import { claudeCodeTools } from './claude-code/tools.ts';
import { codexTools } from './codex/tools.ts';
import type { Toolbox } from './toolbox.ts';

export const toolboxes: Record<SessionClient, Toolbox> = {
  'claude-code': claudeCodeTools,
  codex: codexTools,
  bridge: claudeCodeTools,
};
