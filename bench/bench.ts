import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHomeFolders } from '../src/home/home.ts';
import { planSessions, SIZES, type Size, writeTranscript } from './data/history.ts';
import { generateSession } from './data/session.ts';
import { hookRequest, sendSessions } from './load.ts';
import { check } from './measure.ts';
import { openSandbox, type Sandbox } from './sandbox.ts';

export interface Options {
  quick: boolean;
  large: boolean;
  seed: string;
  /** Where homes are made. */
  folder: string;
  /** Real transcripts to measure beside the generated ones. */
  transcripts?: string;
}

/** What a filled store holds. */
export interface History {
  events: number;
  sessions: number;
  /** Of hooks and transcripts. */
  rawBytes: number;
  outputTokens: number;
  typicalSession: string;
  longSession: string;
  project: string;
  /** One that sessions of the busiest project touch. */
  file: string;
}

export type Filled = Sandbox & { history: History };

/** Records a year of sessions through the socket, imports their transcripts, and lets the store come to rest. */
export async function fill(sandbox: Sandbox, size: Size, seed: string): Promise<History> {
  const plans = planSessions(size, seed);
  const history: History = {
    events: 0,
    sessions: plans.length,
    rawBytes: 0,
    outputTokens: 0,
    typicalSession: '',
    longSession: '',
    project: '',
    file: '',
  };
  const transcripts = join(sandbox.home, 'transcripts');
  const requests = plans.values().map((plan) => {
    const session = generateSession(plan);
    history.events += session.hooks.length;
    history.outputTokens += session.outputTokens;
    history.rawBytes +=
      writeTranscript(transcripts, session) + session.hooks.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
    history.file ||= /"file_path":"([^"]+\/project0\/[^"]+)/.exec(session.transcript.join())?.[1] ?? '';
    if (plan === plans.at(-1)) history.longSession = session.id;
    else if (plan.calls > 40 && plan.calls < 60)
      Object.assign(history, { typicalSession: session.id, project: session.cwd });
    return session.hooks.map(hookRequest);
  });
  await sendSessions(sandbox.paths.socket, requests);
  sandbox.hookline('import', transcripts);
  await sandbox.daemon().query('mutation { compact }');
  const { stats } = await sandbox
    .daemon()
    .query<{ stats: { totalHooks: number; totalTokenUsage: { outputTokens: number } } }>(
      '{ stats { totalHooks totalTokenUsage { outputTokens } } }',
    );
  check(
    stats.totalHooks === history.events && stats.totalTokenUsage.outputTokens === history.outputTokens,
    'the filled store',
  );
  return history;
}

/** What each file in suites/ is given. */
export function createBench(options: Options) {
  const { quick, large, seed, folder } = options;
  const usualSize: Size = quick ? SIZES.quick : SIZES.small;
  const sandbox = (settings?: Record<string, string>): Sandbox =>
    openSandbox(mkdtempSync(join(folder, 'home-')), settings);

  /** It is made once for all suites. No daemon runs in it. */
  async function storeOf(size: Size): Promise<Filled> {
    const store = openSandbox(join(folder, `store-${size.sessions}-${seed}`));
    const record = join(store.home, 'history.json');
    if (!existsSync(record)) {
      await using running = store;
      running.hookline('up');
      writeFileSync(record, JSON.stringify(await fill(running, size, seed)));
    }
    return { ...store, history: JSON.parse(readFileSync(record, 'utf8')) };
  }

  return {
    ...options,
    usualSize,
    sizes: large ? [usualSize, SIZES.large] : [usualSize],
    /** An empty home. Nothing runs in it yet. */
    sandbox,
    /** A filled store with its daemon up. Other suites use it too, so leave its history as it is. */
    async filled(size = usualSize): Promise<Filled> {
      const store = await storeOf(size);
      store.hookline('up');
      return store;
    },
    /** The same in a home of its own, for what changes the history. */
    async copy(size = usualSize): Promise<Filled> {
      const { paths, history } = await storeOf(size);
      const copy = sandbox();
      createHomeFolders(copy.paths);
      for (const part of ['key', 'data'] as const) cpSync(paths[part], copy.paths[part], { recursive: true });
      copy.hookline('up');
      return { ...copy, history };
    },
  };
}
export type Bench = ReturnType<typeof createBench>;
