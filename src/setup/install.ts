import { clientSettings } from '../clients/settings.ts';
import type { Home } from '../home/home.ts';
import { HOOK_SCRIPT } from '../home/hook-command.ts';
import { readUserFile, requireWritable, writeUserFile } from '../home/user-files.ts';
import { applyChange, type FileChange, isChange, planChange } from './file-changes.ts';
import { ownHandlersIn, withHooks, withoutHooks } from './hook-edits.ts';
import type { Installation } from './installation.ts';
import { hooksFileOf, type Site } from './sites.ts';
import { wantedEvents } from './wanted-events.ts';

export interface HooksChange extends FileChange {
  site: Site;
}

/** Beside the original and not in our home, because settings can hold keys. It is the file without our hooks. */
const backupOf = (path: string): string => `${path}.hookline-backup`;

const asItWas = (text: string | undefined, site: Site, home: Home) =>
  text && withoutHooks(text, { home, client: site.client }, readUserFile(backupOf(hooksFileOf(site))));

export function planInstall(site: Installation, home: Home, allEvents?: boolean): HooksChange {
  const { client, version, events: installed } = site;
  const events = wantedEvents(client, { version, installed, allEvents });
  return { site, ...planChange(site.file, (text) => withHooks(text ?? '', { home, client }, events)) };
}

export function applyInstall(change: HooksChange, home: Home): void {
  if (!isChange(change)) return;
  requireWritable(change.path);
  writeUserFile(backupOf(change.path), asItWas(change.before, change.site, home));
  applyChange(change);
}

export function planUninstall(site: Site, home: Home): HooksChange {
  // A broken file with nothing of ours in it is no reason to fail.
  const edit = (text: string | undefined) => (text?.includes(HOOK_SCRIPT) ? asItWas(text, site, home) : text);
  return { site, ...planChange(hooksFileOf(site), edit) };
}

export function hasHooks(site: Site, home: Home): boolean {
  try {
    return isChange(planUninstall(site, home));
  } catch {
    // They may be there, and would run again once the file is put right.
    return true;
  }
}

export async function applyUninstall(change: HooksChange, home: Home): Promise<void> {
  if (!isChange(change)) return;
  const { client, folder } = change.site;
  applyChange(change);
  writeUserFile(backupOf(change.path), undefined);
  await clientSettings[client].trust?.forget(folder, ownHandlersIn(change.before ?? '', { home, client }));
}
