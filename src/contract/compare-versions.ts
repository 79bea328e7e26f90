import { Problem } from '../model/problem.ts';
import type { Sighting } from '../model/sighting.ts';
import { type Drift, findDrift } from './find-drift.ts';
import { observedContract } from './observed-contract.ts';

export function sightingsOfVersion(sightings: Sighting[], wanted: string): Sighting[] {
  const own = sightings.filter(({ version }) => version === wanted);
  if (own.length > 0) return own;
  const seen = [...new Set(sightings.flatMap(({ version }) => version ?? []))].join(', ');
  throw new Problem('not_found', `No payloads of version ${wanted} were seen. Versions seen: ${seen || 'none'}.`);
}

const reworded = (drift: Drift): Drift => ({
  ...drift,
  message: drift.message.replace(/is (undocumented|unknown)$/, 'was not seen before'),
});

/** How the later payloads differ from the earlier ones. */
export const compareVersions = (before: Sighting[], after: Sighting[]): Drift[] =>
  findDrift(after, observedContract(before)).map(reworded);
