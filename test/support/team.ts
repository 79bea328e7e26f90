import { EventSourceParserStream } from 'eventsource-parser/stream';
import { startGuarded } from './guarded.ts';
import { until } from './scratch.ts';

/** A server's GraphQL and hook routes, as the holder of a token. */
export function signedIn(server, token) {
  const headers = { authorization: `Bearer ${token}` };
  return {
    token,
    headers,
    execute: (query, variables) => server.execute(query, variables, headers),
    graphql: (query, variables) => server.graphql(query, variables, headers),
    post: (payload, options) => server.post(payload, { ...options, headers }),
    /** Resolves once it is open. `messages` grows as they come. */
    async subscribe(query) {
      const closing = new AbortController();
      const response = await server.request('/graphql', {
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json', accept: 'text/event-stream' },
        body: JSON.stringify({ query }),
        signal: closing.signal,
      });
      const subscription = { messages: [], hasEnded: false, [Symbol.dispose]: () => closing.abort() };
      const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      Array.fromAsync(events, ({ data }) => data && subscription.messages.push(JSON.parse(data)))
        .catch(() => {})
        .finally(() => Object.assign(subscription, { hasEnded: true }));
      return subscription;
    },
  };
}

export async function addUser(server, name, role = 'MEMBER') {
  const { addUser } = await server.graphql(`mutation { addUser(name: "${name}", role: ${role}) { token } }`);
  return signedIn(server, addUser.token);
}

/** A laptop is always on the embedded store, whatever engine the server is tested on. */
export async function startLaptop(options = {}) {
  const laptop = await startGuarded({ ...options, env: { HOOKLINE_DATABASE_URL: undefined, ...options.env } });
  const status = async () => (await laptop.request('/status')).json();
  return Object.assign(laptop, {
    status,
    connect: (url, { token }, ...flags) => laptop.hookline('connect', url, '--token', token, ...flags),
    /** Resolves when the server has all that the laptop has. */
    caughtUp: () =>
      until(async () => {
        const { waiting, team } = await status();
        return waiting.events + waiting.files + team.backlog === 0;
      }, 120_000),
  });
}

const TOTALS = `{
  stats { totalSessions totalHooks totalToolCalls totalErrors
    totalTokenUsage { inputTokens outputTokens cacheReadTokens cacheCreationTokens } } }`;

export async function totalsOf(...sources) {
  const sum = {};
  for (const source of sources) {
    const { totalTokenUsage, ...counts } = (await source.graphql(TOTALS)).stats;
    for (const [name, count] of Object.entries({ ...counts, ...totalTokenUsage })) sum[name] = (sum[name] ?? 0) + count;
  }
  return sum;
}
