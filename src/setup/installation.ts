import { catalogues } from '../clients/catalogues.ts';
import { clientSettings } from '../clients/settings.ts';
import type { Environment, Home } from '../home/home.ts';
import { LineProblem } from '../home/settings-json.ts';
import { readUserFile } from '../home/user-files.ts';
import { messageOf } from '../model/problem.ts';
import { versionOf } from './client-program.ts';
import { handlersIn, homeOfHandler, isIntact, ownHandlersIn } from './hook-edits.ts';
import { findSites, hooksFileOf, isInUse, type Site } from './sites.ts';
import { wantedEvents } from './wanted-events.ts';

export const INSTALL_STATES = [
  'no_client',
  'not_installed',
  'unreadable',
  'incomplete',
  'untrusted',
  'installed',
] as const;

/** How Hookline's hooks stand at one site. */
export interface Installation extends Site {
  title: string;
  file: string;
  version: string | undefined;
  state: (typeof INSTALL_STATES)[number];
  /** Why it is unreadable. */
  error?: string;
  events: string[];
  missingEvents: string[];
  /** Events whose handler was edited or doubled, or that should have none. */
  alteredEvents: string[];
  untrustedEvents: string[];
  /** Other Hookline homes that have hooks in the same file. */
  otherHomes: string[];
}

const NO_HOOKS = { events: [], missingEvents: [], alteredEvents: [], untrustedEvents: [], otherHomes: [] };

function hooksAt(site: Site, home: Home, version: string | undefined) {
  const { client, folder } = site;
  const text = readUserFile(hooksFileOf(site)) ?? '';
  const own = ownHandlersIn(text, { home, client });
  const events = [...new Set(own.map(({ event }) => event))];
  const wanted = wantedEvents(client, { version, installed: events });
  const isRight = (event: string) => {
    const [first, second] = own.filter((placed) => placed.event === event);
    return wanted.includes(event) && first && !second && isIntact(first, { home, client });
  };
  const withheld = own.length > 0 ? clientSettings[client].trust?.withheldFrom(folder, own) : undefined;
  const homes = new Set(handlersIn(text).flatMap((placed) => homeOfHandler(placed) ?? []));
  return {
    events,
    missingEvents: wanted.filter((event) => !events.includes(event)),
    alteredEvents: events.filter((event) => !isRight(event)),
    untrustedEvents: withheld?.map(({ event }) => event) ?? [],
    otherHomes: [...homes].filter((root) => root !== home.root),
  };
}

function stateOf(site: Site, hooks: ReturnType<typeof hooksAt>): Installation['state'] {
  if (hooks.events.length === 0) return isInUse(site) ? 'not_installed' : 'no_client';
  if (hooks.missingEvents.length + hooks.alteredEvents.length > 0) return 'incomplete';
  return hooks.untrustedEvents.length > 0 ? 'untrusted' : 'installed';
}

async function installationAt(site: Site, home: Home, env: Environment): Promise<Installation> {
  const version =
    (await versionOf(site.program, env)) ??
    (await clientSettings[site.client].lastVersionIn?.(site.folder).catch(() => undefined));
  const known = { ...site, title: catalogues[site.client].title, file: hooksFileOf(site), version };
  try {
    const hooks = hooksAt(site, home, version);
    return { ...known, ...hooks, state: stateOf(site, hooks) };
  } catch (error) {
    const cause = error instanceof LineProblem ? `${known.file}, ${error.message}` : messageOf(error);
    return { ...known, ...NO_HOOKS, state: 'unreadable', error: cause };
  }
}

export const findInstallations = (
  home: Home,
  env: Environment,
  sites = findSites(home, env),
): Promise<Installation[]> => Promise.all(sites.map((site) => installationAt(site, home, env)));
