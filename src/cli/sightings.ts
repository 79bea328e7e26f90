import { InvalidArgumentError, type Option } from 'commander';
import type { Sightings } from '../contract/logged-sightings.ts';
import { currentHome } from '../home/home.ts';
import { CLIENT_NAMES, type ClientName } from '../model/client.ts';
import { connect } from './daemon-client.ts';
import { clientOption } from './options.ts';
import { oneLine } from './terminal.ts';

const SHAPES = `{ payloadShapes { gaps sightings {
  client version event count firstSeenAt lastSeenAt example fields { path types } } } }`;

/** As `clientOption`, without bridges, which have no hooks of their own. */
export function hookClientOption(description?: string): Option {
  const option = clientOption(description);
  const { parseArg } = option;
  return option.argParser((text) => {
    const client = CLIENT_NAMES.find((name) => name === parseArg?.<unknown>(text, undefined));
    if (!client) throw new InvalidArgumentError('It must be claude-code or codex.');
    return client;
  });
}

export async function userRedactor() {
  const [{ readConfig }, { createRedactor }] = await Promise.all([
    import('../home/config.ts'),
    import('../privacy/redactor.ts'),
  ]);
  return createRedactor(readConfig(currentHome()).privacy.redact);
}

async function fromDaemon(client: ClientName | undefined): Promise<Sightings> {
  const { payloadShapes } = await (await connect()).query<{ payloadShapes: Sightings }>(SHAPES);
  return { ...payloadShapes, sightings: payloadShapes.sightings.filter((each) => !client || each.client === client) };
}

/** The shapes in a hook log, or else those that were recorded. Says on stderr what had to be left out. */
export async function loadSightings(log: string | undefined, client: ClientName | undefined): Promise<Sightings> {
  const loaded =
    log === undefined
      ? await fromDaemon(client)
      : await (await import('../contract/logged-sightings.ts')).loggedSightings(log, await userRedactor(), client);
  for (const gap of loaded.gaps) console.error(`hookline: ${oneLine(gap)}`);
  return loaded;
}
