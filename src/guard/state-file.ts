/**
 * What the guard keeps in its folder, for the hook to decide from while the daemon is away. It is readable without the
 * store or the key, so it holds ids, times, project folders and the names of tools and rules, and nothing else.
 */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextIfPresent, writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { type GuardState, NO_RESTRAINTS, STOP_CAUSES } from './controls.ts';

const [id, project] = [z.string(), z.string().optional()];
const scopeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('session'), sessionId: id, project }),
  z.object({ kind: z.literal('agent'), sessionId: id, agentId: id, project }),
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

/** Undefined when the file is there and cannot be understood. */
export function readStateFile(home: Home): SavedState | undefined {
  try {
    const text = readTextIfPresent(pathIn(home));
    return text === undefined ? NO_RESTRAINTS : stateSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function writeStateFile(home: Home, { controls, spentAtResume, isAhead }: SavedState): void {
  mkdirSync(home.guard, { recursive: true, mode: 0o700 });
  writeAtomically(pathIn(home), `${JSON.stringify({ controls, spentAtResume, isAhead })}\n`);
}
