import { MCP_HEADERS } from '../../src/api/mcp/headers.ts';
import type { DaemonClient } from '../../src/cli/daemon-client.ts';
import type { Filled } from '../bench.ts';
import { LIVE_PROJECT, type LiveWork } from '../live-work.ts';
import { type Operation, type Operations, operation } from './operation.ts';

type Prepare = Operation['prepare'];

const mutation = (field: string, expected: RegExp, prepare?: Prepare, variables = ''): Operation =>
  operation(`mutation ${variables} { ${field} }`, expected, { prepare });
const bulk = (one: Operation): Operation => ({ ...one, isBulk: true });

/** Runs a mutation whose answer has one value, and gives that as the variable `id`. */
const made = (daemon: DaemonClient, field: (round: number) => string) => async (round: number) => {
  let id: unknown = await daemon.query(`mutation { ${field(round)} }`);
  while (id instanceof Object) [id] = Object.values(id);
  return { id };
};

function controls(daemon: DaemonClient, live: LiveWork): Operations {
  const [scope, session] = [`scope: { project: "${LIVE_PROJECT}" }`, `sessionId: "${live.session}"`];
  const control = '{ control { control { kind } } }';
  const after = (field: string) => made(daemon, () => field);
  const held = async () => ({ id: await live.heldCall() });
  const resumed = async () =>
    (await daemon.execute(`mutation { resume(${scope}) { notes } resumeSession(${session}) { id } }`)) && {};
  return {
    approve: mutation('approve(id: $id) { status }', /APPROVED/, held, '($id: String!)'),
    deny: mutation('deny(id: $id) { status }', /DENIED/, held, '($id: String!)'),
    pause: mutation(`pause(${scope}) { notes sessions ${control} }`, /PAUSE/, resumed),
    stop: mutation(`stop(${scope}) { notes sessions ${control} }`, /STOP/, resumed),
    resume: mutation(
      `resume(${scope}) { notes sessions ${control} }`,
      /"control":null/,
      after(`stop(${scope}) { reachable }`),
    ),
    pauseSession: mutation(`pauseSession(${session}) ${control}`, /PAUSE/, resumed),
    stopSession: mutation(`stopSession(${session}) ${control}`, /STOP/, resumed),
    resumeSession: mutation(
      `resumeSession(${session}) ${control}`,
      /"control":null/,
      after(`stopSession(${session}) { id }`),
    ),
  };
}

function access(daemon: DaemonClient, sessionId: string): Operations {
  const [token, grant] = ['createToken(client: "bridge")', `grantAccess(sessionId: "${sessionId}")`];
  async function readThread() {
    const { id: key } = await made(daemon, () => `${grant} { key }`)(0);
    const params = { name: 'threads_read', arguments: { agent_id: sessionId } };
    const response = await daemon.request('/mcp', {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        [MCP_HEADERS.threadsKey]: String(key),
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    });
    await response.text();
    return {};
  }
  return {
    createToken: mutation(`${token} { secret }`, /hookline_/),
    tokens: operation('{ tokens { id kind name createdAt } }', /bridge/i),
    revokeToken: mutation(
      'revokeToken(id: $id) { id }',
      /"id":\d/,
      made(daemon, () => `${token} { token { id } }`),
      '($id: Int!)',
    ),
    setAgentAccess: mutation('setAgentAccess(enabled: true)', /true/),
    grantAccess: mutation(`${grant} { key grant { status } }`, /ACTIVE/),
    grantReads: operation('{ grantReads { at tool sessionId results } }', /threads_read/, { prepare: readThread }),
    revokeGrant: mutation(
      'revokeGrant(id: $id) { status }',
      /REVOKED/,
      made(daemon, () => `${grant} { grant { id } }`),
      '($id: Int!)',
    ),
  };
}

function intake(daemon: DaemonClient, live: LiveWork): Operations {
  const newFolder = async (name: string) => [(await live.newTranscript(name)).folder];
  const start = 'startImport(paths: $paths) { id }';
  async function started(name: string) {
    const paths = await newFolder(name);
    return (await daemon.query<{ startImport: { id: string } }>(`mutation ($paths: [String!]) { ${start} }`, { paths }))
      .startImport;
  }
  const logOf = (version: string, round: number) =>
    Array.from({ length: 50 }, (_, line) => ({
      client: 'claude-code',
      key: `${version} ${round} ${line}`,
      at: Date.now(),
      version,
      payload: JSON.stringify({
        session_id: 'logged',
        hook_event_name: 'Stop',
        changed: version === '1.0.0' ? line : 'text',
      }),
    }));
  return {
    recordHook: mutation(
      'recordHook(input: { sessionId: "recorded", eventType: UserPromptSubmit, prompt: "Go on" }) { prompt }',
      /Go on/,
    ),
    'importHooks, 100 lines': mutation(
      'importHooks(hooks: $hooks, last: true)',
      /:100\}/,
      (round) => ({ hooks: [...logOf('1.0.0', round), ...logOf('2.0.0', round)] }),
      '($hooks: [LoggedHook!]!)',
    ),
    driftBetween: operation('{ driftBetween(from: "1.0.0", to: "2.0.0") { kind message } }', /changed/),
    startImport: mutation(
      start,
      /"id":"\d/,
      async (round) => ({ paths: await newFolder(`started ${round}`) }),
      '($paths: [String!])',
    ),
    import: operation('query ($id: ID!) { import(id: $id) { done filesRead } }', /"filesRead":\d/, {
      prepare: (round) => started(`watched ${round}`),
    }),
    finishImport: mutation(
      'finishImport(id: $id) { import { done files } }',
      /"done":true,"files":1/,
      (round) => started(`finished ${round}`),
      '($id: ID!)',
    ),
  };
}

/** They come last, since a second user changes what the owner's queries cover. */
function team(daemon: DaemonClient, laptop: DaemonClient, sessionId: string): Operations {
  const { url, token } = daemon.info;
  const connect = `connect(url: "${url}", token: "${token}", machine: "laptop") { machine }`;
  const share = `(sessionId: "${sessionId}", reader: "admin0")`;
  const onLaptop = (one: Operation): Operation => ({ ...one, daemon: laptop });
  return {
    addUser: mutation(
      'addUser(name: $name, role: ADMIN) { token }',
      /hookline_/,
      (round) => ({ name: `admin${round}` }),
      '($name: String!)',
    ),
    createUserToken: mutation('createUserToken(name: "admin0") { token }', /hookline_/),
    removeUser: mutation(
      'removeUser(name: $id) { name }',
      /member/,
      made(daemon, (round) => `addUser(name: "member${round}") { user { name } }`),
      '($id: String!)',
    ),
    shareSession: mutation(`shareSession${share} { reader }`, /admin0/),
    shares: operation('{ shares { sessionId reader expiresAt } }', /admin0/),
    unshareSession: mutation(
      `unshareSession${share}`,
      /true/,
      made(daemon, () => `shareSession${share} { reader }`),
    ),
    connect: onLaptop(mutation(connect, /laptop/)),
    teamConnection: onLaptop(operation('{ teamConnection { url user machine backlog problem } }', /laptop/)),
    machines: operation('{ machines { name owner lastSeenAt } }', /laptop/),
    disconnect: onLaptop(
      mutation(
        'disconnect',
        /http/,
        made(laptop, () => connect),
      ),
    ),
  };
}

/** The mutations, and the queries that show what they did. Each may rely on those before it. */
export function changingOperations(sandbox: Filled, live: LiveWork, laptop: DaemonClient): Operations {
  const daemon = sandbox.daemon();
  const { typicalSession } = sandbox.history;
  return {
    'userSkills, probeStoredAt': operation(
      '{ userSkills { name } probeStoredAt(client: "codex") }',
      /"userSkills":\[\],"probeStoredAt":null/,
    ),
    summarizeSession: mutation(`summarizeSession(sessionId: "${typicalSession}") { summary }`, /Files changed/),
    ...controls(daemon, live),
    ...access(daemon, typicalSession),
    ...intake(daemon, live),
    ...team(daemon, laptop, typicalSession),
  };
}

/** They work through the whole store. */
export const careOperations = ({ history }: Filled): Operations => ({
  compact: bulk(mutation('compact', /true/)),
  storeDamage: bulk(operation('{ storeDamage { message } }', /"storeDamage":\[\]/)),
  'forget a session': bulk(
    mutation(`forget(scope: { sessionId: "${history.typicalSession}" }) { sessionCount }`, /:1\}/),
  ),
  finishWipe: bulk(mutation('finishWipe', /true/)),
  isWipeDue: operation('{ isWipeDue }', /false/),
  rebuild: bulk(mutation('rebuild { sessionCount failures { reason } }', /"sessionCount":[1-9]\d+,"failures":\[\]/)),
});
