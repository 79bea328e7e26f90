import type { Command } from 'commander';
import { connect, type DaemonClient } from '../daemon-client.ts';
import { clockTime, dollars, duration, grouped, localDate, STATE_STYLES, shortId, words } from '../figures.ts';
import { querySession } from '../session-query.ts';
import { type ListedSession, SESSION_FIELDS } from '../session-table.ts';
import { counted, examples, oneLine, print, printable, printJson, styled, terminalWidth } from '../terminal.ts';

interface Entry {
  role: string;
  occurredAt: string;
  agentId: string | null;
  content: string | null;
  toolCall: { name: string; summary: string; outcome: string; durationMs: number | null; output: string | null } | null;
}
interface Options {
  full?: boolean;
  summary?: boolean;
  json?: boolean;
}

const ENTRIES_PER_PAGE = 200;
const PREVIEW_CHARACTERS = 300;
const BAD_OUTCOMES = ['FAILED', 'DENIED', 'REFUSED', 'INTERRUPTED'];
const indented = (text: string) => printable(text.trimEnd()).replace(/^/gm, '    ');

async function* conversationOf(daemon: DaemonClient, id: string, isWhole: boolean): AsyncGenerator<Entry[]> {
  const output = isWhole ? 'output: outputFull' : `output(maxCharacters: ${PREVIEW_CHARACTERS})`;
  const fields = `sequence role occurredAt agentId content toolCall { id name summary outcome durationMs ${output} }`;
  for (let offset = 0; ; offset += ENTRIES_PER_PAGE) {
    const page = `conversation(limit: ${ENTRIES_PER_PAGE}, offset: ${offset}, roles: [USER, ASSISTANT, TOOL_CALL]) { ${fields} }`;
    const { conversation } = await querySession<{ conversation: Entry[] }>(daemon, id, page);
    if (conversation.length > 0) yield conversation;
    if (conversation.length < ENTRIES_PER_PAGE) return;
  }
}

function headOf(session: ListedSession): string {
  const { firstSeenAt, lastSeenAt } = session;
  const place = [session.client, session.model, session.project?.path, session.gitBranch].filter(Boolean).join(' · ');
  const figures = [
    styled(STATE_STYLES[session.state], words(session.state)),
    `${localDate(firstSeenAt)} ${clockTime(firstSeenAt)}, for ${duration(Date.parse(lastSeenAt) - Date.parse(firstSeenAt))}`,
    `${counted(session.toolCallCount, 'call')}, ${grouped(session.errorCount)} failed`,
    session.costUsd === null ? 'cost unknown' : `${dollars(session.costUsd, session.usage?.isPartial)} at list prices`,
  ];
  return [
    styled('bold', oneLine(session.title ?? 'Session')),
    oneLine(session.id),
    oneLine(place),
    figures.join(' · '),
  ].join('\n');
}

function textOf({ role, occurredAt, agentId, content, toolCall }: Entry, isWhole: boolean): string {
  const start = styled('dim', `${clockTime(occurredAt)}${agentId ? ` [${oneLine(shortId(agentId))}]` : ''}`);
  if (!toolCall) {
    const speaker = role === 'USER' ? styled('blue', agentId ? 'Task' : 'You') : styled('green', 'Agent');
    return `\n${start} ${speaker}\n${indented(content ?? '')}\n`;
  }
  const isBad = BAD_OUTCOMES.includes(toolCall.outcome);
  const ending = [
    toolCall.outcome !== 'SUCCEEDED' && words(toolCall.outcome),
    toolCall.durationMs !== null && duration(toolCall.durationMs),
  ];
  const tail = styled(isBad ? 'red' : 'dim', ending.filter(Boolean).join(', '));
  const call = `${start} ${styled('cyan', oneLine(toolCall.name))} ${oneLine(toolCall.summary)}`;
  const room = Math.max(20, Math.min(terminalWidth(), 1000) - Bun.stringWidth(tail) - 2);
  const output = toolCall.output && (isWhole || isBad) ? `\n${styled('dim', indented(toolCall.output))}` : '';
  return `${Bun.sliceAnsi(call, 0, room, '…')}  ${tail}`.trimEnd() + output;
}

export default (command: Command) =>
  command
    .description('Read a session: its prompts, replies and tool calls')
    .argument('<session>', 'its id, or the start or end of it')
    .option('--full', "show every tool's whole output")
    .option('--summary', 'show only a digest: prompts, files, commands and failures')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline show f36ad7da --summary'))
    .action(async (name: string, { full = false, summary, json }: Options) => {
      const daemon = await connect();
      const session = await querySession<ListedSession & { summary?: string }>(
        daemon,
        name,
        `${SESSION_FIELDS} ${summary ? 'summary' : ''}`,
      );
      if (summary)
        return json ? printJson(session) : print(`${headOf(session)}\n\n${printable(session.summary ?? '')}`);
      const pages = conversationOf(daemon, session.id, full || json === true);
      if (json) return printJson({ ...session, conversation: (await Array.fromAsync(pages)).flat() });
      await print(headOf(session));
      for await (const entries of pages)
        await print(
          entries
            .map((entry) => textOf(entry, full))
            .join('\n')
            .replaceAll('\n\n\n', '\n\n'),
        );
    });
