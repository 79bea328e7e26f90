import { catalogues } from '../clients/catalogues.ts';
import { clientSettings } from '../clients/settings.ts';
import type { ClientName } from '../model/client.ts';

interface Choice {
  version: string | undefined;
  /** The events that have our hook already. */
  installed: string[];
  /** Left out, the last choice stands. */
  allEvents?: boolean;
}

/** The events that are safe for a recorder, and that this version of the client knows. */
export function wantedEvents(client: ClientName, { version, installed, allEvents }: Choice): string[] {
  const events = Object.entries(catalogues[client].events).filter(([, { subscribe }]) => subscribe !== 'never');
  const takesAll =
    allEvents ?? events.some(([name, { subscribe }]) => subscribe === 'all-events' && installed.includes(name));
  const isKnown = (name: string, since: string) =>
    Bun.semver.order(since, version ?? clientSettings[client].assumedVersion) <= 0 ||
    (version === undefined && installed.includes(name));
  return events
    .filter(([name, { since, subscribe }]) => (subscribe === 'always' || takesAll) && isKnown(name, since))
    .map(([name]) => name);
}
