import { log } from '../home/log.ts';
import type { Fact } from '../model/fact.ts';
import type { Stored } from '../record/committer.ts';
import { projectIn } from '../store/session-details.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import type { GuardChange } from './ledger.ts';
import { type Notice, runNotify } from './notify-command.ts';
import type { GuardParts } from './parts.ts';

const MAX_RUNNING_COMMANDS = 8;
/** An event that waited in the queue for longer is no news. */
const MAX_AGE_MS = 60_000;

function noticeOfFact(fact: Fact): Pick<Notice, 'event' | 'message'> | undefined {
  if (fact.kind !== 'state') return undefined;
  if (fact.state === 'needs_you') return { event: 'needs_you', message: `A session waits for you (${fact.reason}).` };
  if (fact.agentId !== undefined || fact.state !== 'idle') return undefined;
  if (fact.reason === 'finished') return { event: 'finished', message: 'A session has finished its turn.' };
  return fact.reason === 'api_error' ? { event: 'finished', message: 'A turn ended with an API error.' } : undefined;
}

function noticeOfChange(change: GuardChange): Notice | undefined {
  if (change.kind === 'request' && change.approval.route === 'retry')
    return { event: 'needs_you', sessionId: change.approval.sessionId, message: 'A call needs your approval.' };
  if (change.kind !== 'decision') return undefined;
  const { action, code, reason: message, sessionId } = change.decision;
  if (action === 'stop' && code === 'limit_reached') return { event: 'limit_reached', sessionId, message };
  return action === 'warn' || action === 'ran_anyway' ? { event: 'warning', sessionId, message } : undefined;
}

/** Runs the user's `notify` command for what happens to their own sessions. */
export function startNotifier({ home, env, config, intake, ledger, watchlist, onError }: GuardParts) {
  let running = 0;

  async function send(notice: Notice): Promise<void> {
    const command = config().notify;
    if (!command) return;
    if (running >= MAX_RUNNING_COMMANDS)
      return log(home, `notify skipped "${notice.event}": ${running} are still running.`);
    running++;
    const failure = await runNotify(command, notice, env).catch(onError);
    running--;
    if (failure) log(home, failure);
  }

  function follow({ owner, placed }: Stored): void {
    if (owner !== LOCAL_OWNER || !config().notify) return;
    for (const { session, record } of placed) {
      const { kind, at, meta } = record.item;
      if (kind === 'entry' || meta?.fromEntry || Date.now() - at > MAX_AGE_MS) continue;
      const about = { sessionId: record.sessionId, project: projectIn(session.details) };
      for (const notice of record.facts.map(noticeOfFact)) if (notice) void send({ ...notice, ...about });
    }
  }

  ledger.listen((owner, change) => {
    const notice = owner === LOCAL_OWNER ? noticeOfChange(change) : undefined;
    return notice && send({ ...notice, project: watchlist.find(owner, notice.sessionId ?? '')?.project });
  });
  intake.stored.subscribe(follow);
}
