import { afterAll, beforeAll, describe } from 'bun:test';
import { startHookline } from '../../support/daemon.ts';
import { connectMcp, PROTOCOL_VERSIONS, TRANSPORTS } from '../../support/mcp.ts';

export const newId = () => crypto.randomUUID();

/**
 * Declares `suite` once for each transport and protocol version. It gets `hookline`, a daemon that they all share, and
 * `connect`. `as(client)` is one connection of that kind for the whole suite, since a stdio server takes time to start.
 */
export function overEveryConnection(suite) {
  const hookline = {};
  beforeAll(async () => {
    const started = await startHookline();
    Object.assign(hookline, started);
  });
  afterAll(() => hookline[Symbol.asyncDispose]());

  const ways = TRANSPORTS.flatMap((transport) => PROTOCOL_VERSIONS.map((version) => [transport, version]));
  describe.each(ways)('%s, %s', (transport, version) => {
    const connect = (options) => connectMcp(hookline, { transport, version, ...options });
    const shared = new Map();
    afterAll(() => Promise.all([...shared.values()].map(async (mcp) => (await mcp).sdk.close())));
    suite({
      hookline,
      transport,
      version,
      connect,
      as: (client) => shared.getOrInsertComputed(client, () => connect({ client })),
    });
  });
  return hookline;
}
