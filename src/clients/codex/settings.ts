import type { ClientSettings } from '../../model/client-settings.ts';
import { codexCatalogue } from './catalogue.ts';
import { codexTrust, HOOKS_FILE } from './trust.ts';

export const codexSettings: ClientSettings = {
  program: 'codex',
  programFolders: ['.local/bin'],
  hooksFile: HOOKS_FILE,
  readsByteOrderMark: false,
  mergesEqualHandlers: false,
  // Codex passes over an event that it does not know.
  assumedVersion: codexCatalogue.checkedAgainst,
  takesEffect: 'The hooks reach new threads only.',
  trust: codexTrust,
};
