import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Companion } from '../../clients/transcript-files.ts';
import { transcriptFiles } from '../../clients/transcripts.ts';
import { codeOf } from '../../model/problem.ts';

export interface FoundFile {
  path: string;
  size: number;
  modifiedAt: number;
  /** Changes whenever the file does. */
  version: string;
  companion?: Companion;
}

const LINES_FILE = /\.jsonl(\.zst|\.record)?$/;

function companionAt(path: string): Companion | undefined {
  for (const files of Object.values(transcriptFiles)) {
    const companion = files.companionAt?.(path);
    if (companion) return companion;
  }
}

/** Newest sessions first. Within a session its main file leads, since that says which project it is in. */
function inReadingOrder(files: FoundFile[]): FoundFile[] {
  return [...Map.groupBy(files, (file) => file.companion?.main ?? file.path).values()]
    .map((group) => ({ group, newest: group.reduce((newest, file) => Math.max(newest, file.modifiedAt), 0) }))
    .sort((a, b) => b.newest - a.newest)
    .flatMap(({ group }) => group.sort((a, b) => Number(Boolean(a.companion)) - Number(Boolean(b.companion))));
}

/** The transcripts at or under these paths. With `anyName`, a path that is a file counts whatever it is called. */
export function findFiles(paths: string[], anyName: boolean, onError: (path: string, error: unknown) => void) {
  const found = new Map<string, FoundFile>();
  const visited = new Set<string>();

  function consider(path: string, { size, mtimeMs, ino }: Stats, isWanted: boolean): void {
    const companion = companionAt(path);
    if (size === 0 || !(isWanted || LINES_FILE.test(path) || (companion && companion.kind !== 'lines'))) return;
    found.set(path, { path, size, modifiedAt: mtimeMs, version: `${size} ${mtimeMs} ${ino}`, companion });
    // A description can be written first, and says whose it is only once its lines are there.
    if (companion?.kind === 'lines' && companion.about !== path && !found.has(companion.about))
      visit(companion.about, false);
  }

  function visit(path: string, isWanted: boolean): void {
    try {
      const stats = statSync(path);
      if (stats.isFile()) consider(path, stats, isWanted);
      // Links are followed, and may form a circle.
      if (!stats.isDirectory() || visited.size === visited.add(realpathSync(path)).size) return;
      for (const name of readdirSync(path)) visit(join(path, name), false);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') onError(path, error);
    }
  }

  for (const path of paths) visit(path, anyName);
  return inReadingOrder([...found.values()]);
}
