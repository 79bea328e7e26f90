/**
 * What the guard keeps in its folder, for the hook to decide from while the daemon is away. It is readable without the
 * store or the key, so it holds ids, times, the names of tools and rules, and no folder but one that a person
 * named in a stop or a pause.
 */
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextIfPresent, writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { type GuardState, NO_RESTRAINTS, STOP_CAUSES } from './controls.ts';

const id = z.string();
const scopeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('session'), sessionId: id }),
  z.object({ kind: z.literal('agent'), sessionId: id, agentId: id }),
  z.object({ kind: z.literal('project'), project: z.string() }),
  z.object({ kind: z.literal('all') }),
]);
const stateSchema = z.object({
  controls: z.array(
    z.object({
      kind: z.enum(['stop', 'pause']),
      scope: scopeSchema,
      cause: z.enum(STOP_CAUSES),
      at: z.number(),
      until: z.number().optional(),
      except: z.array(scopeSchema).optional(),
    }),
  ),
  spentAtResume: z.record(z.string(), z.number()),
  /** It has changes that the store lacks: they were made while that could not be written. */
  isAhead: z.boolean().optional(),
});
type SavedState = GuardState & { isAhead?: boolean };

const pathIn = (home: Home) => join(home.guard, 'state.json');

/** Differs after every write. */
export function stampOfStateFile(home: Home): string {
  try {
    const stats = statSync(pathIn(home), { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.ctimeMs}` : '';
  } catch {
    return 'unreadable';
  }
}

/** Undefined when the file is there and cannot be understood. */
export function readStateFile(home: Home): SavedState | undefined {
  try {
    const text = readTextIfPresent(pathIn(home));
    return text === undefined ? NO_RESTRAINTS : stateSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function writeStateFile(home: Home, state: SavedState): void {
  // The schema drops what it does not name: messages, and the project of a session.
  const saved = stateSchema.parse(state);
  mkdirSync(home.guard, { recursive: true, mode: 0o700 });
  writeAtomically(pathIn(home), `${JSON.stringify(saved)}\n`);
}
