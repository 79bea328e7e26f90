import type { ClientName } from '../model/client.ts';
import type { Json } from '../model/json.ts';
import { claudeCodeSettingsFaults } from './claude-code/settings-faults.ts';
import { codexSettingsFaults } from './codex/settings-faults.ts';
import type { SettingsFault } from './hook-table-faults.ts';

/** What in a parsed settings file keeps the client from running hooks. */
export const settingsFaults: Record<ClientName, (path: string, value: Json) => SettingsFault[]> = {
  'claude-code': claudeCodeSettingsFaults,
  codex: codexSettingsFaults,
};
