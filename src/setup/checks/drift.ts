import { catalogues } from '../../clients/catalogues.ts';
import type { Drift } from '../../contract/find-drift.ts';
import { type Check, ok, warning } from '../check.ts';

const NEW_FOR_DAYS = 14;
const MAX_NAMED = 3;
const QUERY = 'query ($since: Time) { drift(since: $since) { client event message breaking } }';

export const check: Check = async ({ query, status }) => {
  // The daemon check reports that.
  if (!(await status().catch(() => undefined))) return [];
  const since = new Date(Date.now() - NEW_FOR_DAYS * 86_400_000).toISOString();
  const { drift } = await query<{ drift: Pick<Drift, 'client' | 'event' | 'message' | 'breaking'>[] }>(QUERY, {
    since,
  });
  if (drift.length === 0) return [ok(`The hook payloads show no new drift in the last ${NEW_FOR_DAYS} days.`)];
  return [...Map.groupBy(drift, ({ client }) => client)].map(([client, found]) => {
    const gravestFirst = found.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
    const changes = [...new Set(gravestFirst.map(({ event, message }) => `${event}: ${message}`))];
    const more = changes.length > MAX_NAMED ? `; and ${changes.length - MAX_NAMED} more` : '';
    return warning(
      `${catalogues[client].title}'s hook payloads have drifted. ${changes.slice(0, MAX_NAMED).join('; ')}${more}.`,
      'Run `hookline drift` for the details, and check whether a hook of yours reads these fields.',
    );
  });
};
