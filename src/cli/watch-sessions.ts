import { Problem } from '../model/problem.ts';
import type { DaemonClient } from './daemon-client.ts';
import { duration, shortId } from './figures.ts';
import { type ListedSession, SESSION_FIELDS, sessionTable } from './session-table.ts';
import { isTerminal, jsonText, oneLine, print, styled, terminalWidth } from './terminal.ts';

const MIN_GAP_MS = 200;
/** Running times move on by themselves. */
const TICK_MS = 1000;
const [HOME, CLEAR_LINE, CLEAR_BELOW] = ['\x1b[H', '\x1b[K', '\x1b[J'];

const VIEW = `query ($limit: Int, $project: String, $client: String) {
  sessions(live: true, limit: $limit, project: $project, client: $client) { ${SESSION_FIELDS} runningCalls { toolName summary startedAt } }
  approvals { id sessionId toolName command answerable }
  fileConflicts { path sessions { id } }
}`;

interface View {
  sessions: (ListedSession & { runningCalls: { toolName: string; summary: string; startedAt: string }[] })[];
  approvals: { id: string; sessionId: string; toolName: string | null; command: string | null; answerable: boolean }[];
  fileConflicts: { path: string; sessions: { id: string }[] }[];
}

const urgency = ({ state }: ListedSession) => ['NEEDS_YOU', 'WORKING', 'IDLE', 'ENDED'].indexOf(state);

function frameOf({ sessions, approvals, fileConflicts }: View): string {
  const rows = sessions
    .toSorted((a, b) => urgency(a) - urgency(b) || a.firstSeenAt.localeCompare(b.firstSeenAt))
    .map(({ runningCalls: [call], ...session }) => {
      const age = call && isTerminal ? `${duration(Math.max(1000, Date.now() - Date.parse(call.startedAt)))} ` : '';
      return call ? { ...session, title: `${age}${call.toolName}: ${call.summary}` } : session;
    });
  const alerts = [
    ...approvals.map(({ id, sessionId, toolName, command, answerable }) => {
      return `${shortId(sessionId)} asks (${answerable ? `hookline approvals, request ${id}` : 'in its terminal'}): ${command ?? toolName}`;
    }),
    ...fileConflicts.map(
      ({ path, sessions }) => `${sessions.map(({ id }) => shortId(id)).join(' and ')} edit the same file: ${path}`,
    ),
  ].map((line) => styled('yellow', Bun.sliceAnsi(oneLine(line), 0, Math.min(terminalWidth(), 1000), '…')));
  return [
    ...(alerts.length > 0 ? [...alerts, ''] : []),
    rows.length > 0 ? sessionTable(rows) : 'No session is live.',
  ].join('\n');
}

function draw(frame: string): Promise<unknown> {
  const lines = frame.split('\n').slice(0, Math.max(1, process.stdout.rows - 1));
  return Bun.write(Bun.stdout, `${HOME}${lines.map((line) => `${CLEAR_LINE}${line}\n`).join('')}${CLEAR_BELOW}`);
}

/** The live sessions, those that need a person first. A terminal is redrawn; anything else gets each new view in turn. */
export async function watchSessions(daemon: DaemonClient, filter: object, asJson?: boolean): Promise<never> {
  let change = Promise.withResolvers<void>();
  let isOpen = true;
  for (const subscription of ['sessionChanged { id }', 'guardChanged { kind }']) {
    const messages = await daemon.subscribe(`subscription { ${subscription} }`);
    const follow = async () => {
      for await (const _ of messages) change.resolve();
    };
    const end = () => {
      isOpen = false;
    };
    follow().then(end, end);
  }
  for (
    let shown = '';
    isOpen;
    await Promise.all([Promise.race([change.promise, Bun.sleep(TICK_MS)]), Bun.sleep(MIN_GAP_MS)])
  ) {
    change = Promise.withResolvers();
    const view = await daemon.query<View>(VIEW, filter).catch((error) => {
      if (error instanceof Problem) throw error;
    });
    if (!view) break;
    const frame = asJson ? jsonText(view) : frameOf(view);
    if (frame !== shown) await (asJson ? print(frame) : isTerminal ? draw(frame) : print(`${frame}\n`));
    shown = frame;
  }
  throw new Problem('unavailable', 'The daemon has stopped.');
}
