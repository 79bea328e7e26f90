import type { ClientSettings } from '../../model/client-settings.ts';
import { lastVersionIn } from './last-version.ts';

export const claudeCodeSettings: ClientSettings = {
  program: 'claude',
  programFolders: ['.local/bin', '.claude/local'],
  hooksFile: 'settings.json',
  readsByteOrderMark: true,
  mergesEqualHandlers: true,
  lastVersionIn,
  // Every version warns at each start about an event that it does not know, and those before this one drop the file.
  assumedVersion: '2.1.101',
  takesEffect: 'Running sessions pick the hooks up within seconds.',
};
