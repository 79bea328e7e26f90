/** Ends what a denial cannot: the turn of a client that goes on after one, and, on request, the client's process. */
import { readFileSync } from 'node:fs';
import { decisionFormats } from '../clients/decisions.ts';
import { clientFolders } from '../clients/folders.ts';
import { processStartOf } from '../home/processes.ts';
import { agentsOf } from '../query/agents.ts';
import { isAgentActive } from '../query/session-state.ts';
import type { Session } from '../query/sessions.ts';
import { projectIn } from '../store/session-details.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { type Caller, controlOver } from './controls.ts';
import { AFTER_DENIAL_MS, interruption } from './interruption.ts';
import type { GuardParts } from './parts.ts';
import { recordDecision } from './record-decision.ts';
import { sessionIn, type Watched } from './watchlist.ts';

/** A model that is told to stop gets this many calls to understand it. */
const MAX_CALLS_WHILE_STOPPED = 5;
const KILL_AFTER_MS = 3000;

export const callerOf = ({ row, details }: Session): Caller & { sessionId: string } => ({
  sessionId: row.id,
  project: projectIn(details),
});

const argumentsOfProcess = (pid: number): string[] =>
  process.platform === 'linux'
    ? readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
    : Bun.spawnSync(['/bin/ps', '-o', 'args=', '-p', String(pid)])
        .stdout.toString()
        .split(/\s+/);

export function createHalter(parts: GuardParts) {
  const { store, ledger, config, env, intake, onError } = parts;
  const callsWhileStopped = new WeakMap<Watched, { since: number; count: number }>();
  const interrupting = new Map<number, Promise<boolean>>();
  const stopOver = (owner: number, caller: Caller) => {
    const control = controlOver(ledger.stateOf(owner), caller, Date.now());
    return control?.kind === 'stop' ? control : undefined;
  };

  const log = ({ row }: Session, reason?: string) => recordDecision(parts, row.owner, interruption(row.id, reason));

  async function interruptNow(session: Session): Promise<boolean> {
    const { id, owner, client } = session.row;
    const { halting } = decisionFormats[client];
    if (!halting || client === 'bridge' || owner !== LOCAL_OWNER) return false;
    const [agents = []] = await agentsOf({ store, viewer: { owner } }, [session]);
    const threads = [undefined, ...agents.filter((agent) => isAgentActive(session, agent)).map((agent) => agent.id)];
    const stopped = threads
      .filter((agentId) => stopOver(owner, { ...callerOf(session), agentId }))
      .map((agentId) => agentId ?? id);
    const folders = stopped.length > 0 ? clientFolders(client, config(), env) : [];
    const interrupted = (await Promise.all(folders.map((folder) => halting.interrupt(folder, stopped)))).includes(true);
    if (interrupted) await log(session);
    return interrupted;
  }

  /** Resolves to whether a stopped thread's turn was interrupted. */
  const interrupt = (session: Session): Promise<boolean> =>
    interrupting.getOrInsertComputed(session.row.sid, (sid) =>
      interruptNow(session)
        .catch((error) => Boolean(onError(error)))
        .finally(() => interrupting.delete(sid)),
    );

  /** The client's pid if it may be signalled, or else the reason why not. */
  async function ownProcess({ row, details }: Session): Promise<number | string> {
    const { pid, start } = details.process?.[1] ?? {};
    if (pid === undefined || row.owner !== LOCAL_OWNER) return 'no process of this machine is recorded for it';
    if (row.pid === null || processStartOf(pid) !== start) return `process ${pid} no longer runs it`;
    const other = await store.db
      .selectFrom('sessions')
      .select('id')
      .where('pid', '=', pid)
      .where('sid', '!=', row.sid)
      .executeTakeFirst();
    return other ? `process ${pid} also serves session ${other.id}` : pid;
  }

  async function escalate(watched: Watched, count: number): Promise<void> {
    await Bun.sleep(AFTER_DENIAL_MS);
    await intake.settled();
    const session = await sessionIn(store, watched.owner, watched.sessionId);
    if (!session || (await interrupt(session)) || count % MAX_CALLS_WHILE_STOPPED !== 0) return;
    const pid = await ownProcess(session);
    if (typeof pid === 'string' || !stopOver(watched.owner, watched)) return;
    if (!decisionFormats[watched.client].halting?.isSingleRun(argumentsOfProcess(pid))) return;
    process.kill(pid, 'SIGINT');
    await log(session, `The model made ${count} calls after the stop, so Hookline interrupted its headless run.`);
  }

  return {
    interrupt,

    /** For each call that a stop has denied. */
    afterDenial(watched: Watched, agentId: string | undefined): void {
      const stop = stopOver(watched.owner, { ...watched, agentId });
      if (!stop || !watched.isLocal || !decisionFormats[watched.client].halting) return;
      const before = callsWhileStopped.get(watched);
      const count = before?.since === stop.at ? before.count + 1 : 1;
      callsWhileStopped.set(watched, { since: stop.at, count });
      escalate(watched, count).catch(onError);
    },

    async kill(session: Session): Promise<{ isKilled: boolean; note: string }> {
      const pid = await ownProcess(session);
      if (typeof pid === 'string')
        return { isKilled: false, note: `Nothing was killed for ${session.row.id}: ${pid}.` };
      const isAlive = () => processStartOf(pid) === session.details.process?.[1].start;
      for (const signal of ['SIGTERM', 'SIGKILL']) {
        if (isAlive()) process.kill(pid, signal);
        for (const end = Date.now() + KILL_AFTER_MS; isAlive() && Date.now() < end;) await Bun.sleep(20);
      }
      if (isAlive()) return { isKilled: false, note: `Process ${pid} of ${session.row.id} has not ended yet.` };
      await log(session, `The user ended the client's process, ${pid}.`);
      return {
        isKilled: true,
        note: `Ended process ${pid} of ${session.row.id}. Commands that it started may live on.`,
      };
    },
  };
}
export type Halter = ReturnType<typeof createHalter>;
