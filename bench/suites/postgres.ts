import { randomBytes } from 'node:crypto';
import { startPostgres } from '../../test/support/postgres.ts';
import { type Bench, fill } from '../bench.ts';
import { historyOperations } from '../graphql/history-operations.ts';
import { timeOperation } from '../graphql/operation.ts';
import { ingestLoad, measureIngest } from '../ingest-load.ts';
import { check, elapsedMs, timed } from '../measure.ts';
import { report } from '../report.ts';
import type { Sandbox } from '../sandbox.ts';
import { type TeamLoadPlan, teamLoad } from '../team-load.ts';

const USERS = 32;
/** A working agent's call is about this many hooks and transcript lines, and they leave its laptop together. */
const LIVE_ITEMS = 4;
const CATCH_UP_ITEMS = 500;
const QUICK_SIZE = { name: '5,000 events', sessions: 75, longCalls: 100 };

type Postgres = Awaited<ReturnType<typeof startPostgres>>;

function startReplica(bench: Bench, postgres: Postgres) {
  const database = postgres.createDatabase();
  const sandbox = bench.sandbox({ HOOKLINE_DATABASE_URL: database, HOOKLINE_KEY: randomBytes(32).toString('base64') });
  sandbox.hookline('up');
  return { ...sandbox, sql: (statement: string) => postgres.psql(database, statement) };
}

async function addUser(replica: Sandbox, name: string): Promise<string> {
  const operation = `mutation { addUser(name: "${name}") { token } }`;
  return (await replica.daemon().query<{ addUser: { token: string } }>(operation)).addUser.token;
}

async function measureForwarding(bench: Bench, postgres: Postgres, plan: TeamLoadPlan): Promise<void> {
  await using replica = startReplica(bench, postgres);
  const tokens = await Promise.all(Array.from({ length: USERS }, (_, index) => addUser(replica, `user${index}`)));
  const url = replica.daemon().info.url ?? '';
  const [warmUp, load] = [teamLoad({ ...plan, name: 'warm-up', sessions: 10 }, bench.seed), teamLoad(plan, bench.seed)];
  const bytes = async () => {
    await replica.daemon().query('mutation { compact }');
    // Autovacuum makes the room of replaced rows free for new ones, so that room is not growth.
    replica.sql('vacuum full');
    return Number(replica.sql('select pg_database_size(current_database())'));
  };
  await warmUp.send(url, tokens);
  const [bytesBefore, { cpuMs }] = [await bytes(), replica.resources()];
  const ms = await elapsedMs(() => load.send(url, tokens).then(() => replica.drained()));
  const after = replica.resources();
  check(Number(replica.sql('select count(*) from hooks')) === warmUp.events + load.events, 'the count of hooks');
  report(plan.name, {
    'searchable/s': (load.events / ms) * 1000,
    'replica CPU µs/event': ((after.cpuMs - cpuMs) / load.events) * 1000,
    'peak MB': after.peakMb,
    'bytes/event': ((await bytes()) - bytesBefore) / load.events,
  });
}

async function measureQueries(bench: Bench, postgres: Postgres): Promise<void> {
  await using replica = startReplica(bench, postgres);
  const history = await fill(replica, bench.quick ? QUICK_SIZE : bench.usualSize, bench.seed);
  replica.sql('vacuum analyze');
  const daemon = replica.daemon();
  for (const [name, operation] of Object.entries(historyOperations(history))) {
    const { median, p95 } = await timeOperation(daemon, name, operation, bench.quick ? 10 : 60);
    report(name, { 'median ms': median, 'p95 ms': p95 });
  }
  report('POST /hook, one user', await measureIngest(replica, ingestLoad(bench, bench.quick ? 30 : 500)));
}

/** From the request that stops a session at one replica until the laptop of another has saved the stop. */
async function measureStop(bench: Bench, postgres: Postgres): Promise<void> {
  await using replica = startReplica(bench, postgres);
  await using other = bench.sandbox(replica.env);
  await using laptop = bench.sandbox();
  other.hookline('up');
  laptop.run(laptop.command('record'), JSON.stringify({ session_id: 's', hook_event_name: 'SessionStart' }));
  laptop.hookline('connect', other.daemon().info.url ?? '', '--token', other.daemon().info.token);
  const [server, local] = [replica.daemon(), laptop.daemon()];
  while (!(await server.query<{ session: unknown }>('{ session(id: "s") { id } }')).session) await Bun.sleep(20);
  const { median, p95 } = await timed(bench.quick ? 10 : 60, async (round) => {
    const stops = round % 2 === 0;
    await server.query(`mutation { ${stops ? 'stop' : 'resume'}Session(sessionId: "s") { id } }`);
    while ((await local.query<{ controls: unknown[] }>('{ controls { kind } }')).controls.length > 0 !== stops)
      await Bun.sleep(1);
  });
  report(
    'a stop or resume reaches a laptop',
    { 'median ms': median, 'p95 ms': p95 },
    { figure: 'p95 ms', atMost: 1000 },
  );
}

/** One replica and its PostgreSQL, which syncs every commit, on this machine. Rates count hook events. */
export default async function run(bench: Bench): Promise<void> {
  await using postgres = await startPostgres({ durable: true });
  await measureStop(bench, postgres);
  const sessions = bench.quick ? 20 : 300;
  for (const [name, content, itemsPerMessage] of [
    ['laptops, live, metadata', false, LIVE_ITEMS],
    ['laptops, live, content', true, LIVE_ITEMS],
    ['laptops, catching up, content', true, CATCH_UP_ITEMS],
  ] as const) {
    await measureForwarding(bench, postgres, { name, sessions, content, itemsPerMessage });
  }
  await measureQueries(bench, postgres);
}
