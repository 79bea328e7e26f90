import { unescape as decoded } from 'node:querystring';
import type { RequestOrigin } from '../../clients/mcp-tool-dialect.ts';
import { type SessionClient, sessionClientNamed } from '../../model/client.ts';
import { Problem } from '../../model/problem.ts';
import type { Scope } from '../../query/access.ts';
import { checkedId } from '../../record/normaliser.ts';
import type { Caller } from '../credentials.ts';
import type { Services } from '../services.ts';
import { MCP_HEADERS } from './headers.ts';

const MAX_KEYS = 20;

/** All that is known of a client comes with each request, so any replica can answer any of them. */
export interface Connection extends Scope {
  services: Services;
  caller: Caller;
  /** Unknown for a person's token that names none. */
  client?: SessionClient;
  session?: string;
  launchSession?: string;
  /** The folder that the client works in. */
  folder?: string;
  keys: string[];
}

export interface ToolCall extends Connection {
  origin: RequestOrigin;
  signal: AbortSignal;
}

export function connectionOf(services: Services, caller: Caller, { headers }: Request): Connection {
  const header = (name: string) => decoded(headers.get(name) ?? '') || undefined;
  const idIn = (name: string) => header(name) && checkedId(header(name), name);
  const client = caller.agent?.client ?? header(MCP_HEADERS.client);
  const keys = (header(MCP_HEADERS.threadsKey) ?? header(MCP_HEADERS.otherThreadsKey))?.match(/[^\s,]+/g) ?? [];
  if (keys.length > MAX_KEYS) throw new Problem('invalid', `Send at most ${MAX_KEYS} threads keys.`);
  return {
    services,
    caller,
    store: services.store,
    // An agent sees no more than its owner's own sessions, whatever else the owner may see.
    viewer: { owner: caller.viewer.owner },
    client: client === undefined ? undefined : sessionClientNamed(client),
    session: idIn(MCP_HEADERS.session),
    launchSession: idIn(MCP_HEADERS.launchSession),
    folder: header(MCP_HEADERS.project),
    keys,
  };
}
