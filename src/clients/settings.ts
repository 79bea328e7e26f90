import type { ClientName } from '../model/client.ts';
import type { ClientSettings } from '../model/client-settings.ts';
import { claudeCodeSettings } from './claude-code/settings.ts';
import { codexSettings } from './codex/settings.ts';

export const clientSettings: Record<ClientName, ClientSettings> = {
  'claude-code': claudeCodeSettings,
  codex: codexSettings,
};
