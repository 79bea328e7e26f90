import { realpathSync } from 'node:fs';
import type { Config } from '../home/config.ts';
import { isWithin } from '../home/project.ts';
import type { SessionRecord } from '../model/item.ts';
import { projectIn, type SessionDetails } from '../store/session-details.ts';
import type { Start } from './session-files.ts';
import { withoutContent } from './without-content.ts';

export type Capture = 'content' | 'metadata' | 'none';

export const hasCaptureRules = ({ privacy }: Config): boolean =>
  privacy.metadata_only || privacy.metadata_only_projects.length > 0 || privacy.excluded_projects.length > 0;

/** The clients report folders with their links resolved. */
function spellingsOf(folder: string): string[] {
  try {
    return [folder, realpathSync.native(folder)];
  } catch {
    return [folder];
  }
}

/** How much the user wants kept of a session. Where several starts are possible, the strictest answer holds. */
export function captureOf({ privacy }: Config, ...starts: Start[]): Capture {
  const places = starts.flatMap(({ project, folder }) => [project, folder]);
  const isIn = (folders: string[]) =>
    folders
      .flatMap(spellingsOf)
      .some((folder) => places.some((place) => place !== undefined && isWithin(place, folder)));
  if (isIn(privacy.excluded_projects)) return 'none';
  return privacy.metadata_only || isIn(privacy.metadata_only_projects) ? 'metadata' : 'content';
}

/** The project and the folder that these records name first. */
export function startNamedBy(records: SessionRecord[]): Start {
  const folder = records
    .values()
    .flatMap(({ facts }) => facts.flatMap((fact) => (fact.kind === 'session' && fact.cwd) || []))
    .find(Boolean);
  return { project: records.find(({ item }) => item.meta?.project)?.item.meta?.project ?? folder, folder };
}

/** Undefined while the session's row knows no project. */
export function startIn(details: SessionDetails | undefined): Start | undefined {
  const project = details && projectIn(details);
  return project === undefined ? undefined : { project, folder: details?.cwd?.[1] };
}

export function underCapture(capture: Capture, records: SessionRecord[]): SessionRecord[] {
  if (capture === 'content') return records;
  return capture === 'none' ? [] : records.flatMap((record) => withoutContent(record) ?? []);
}
