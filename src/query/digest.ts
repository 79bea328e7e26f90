import { SHELL_TOOL } from '../clients/toolbox.ts';
import { shortLine } from '../model/short-line.ts';
import type { CallRow } from '../store/tables.ts';
import { mayReadContent, type Scope } from './access.ts';
import { summaryOfCall } from './call-summary.ts';
import { allCallsOf, inputsOf, outputsOf } from './calls.ts';
import { contentOfLines, lastRepliesOf, promptsOf } from './chat.ts';
import { filesOfSessions } from './files.ts';
import { readable } from './parts.ts';
import type { Session } from './sessions.ts';

const MAX_LINES_PER_SECTION = 10;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function section(title: string, lines: string[], total: number): string[] {
  if (total === 0) return [];
  const more = total > MAX_LINES_PER_SECTION ? [`- … and ${total - MAX_LINES_PER_SECTION} more`] : [];
  return ['', `${title}:`, ...lines.slice(0, MAX_LINES_PER_SECTION).map((line) => `- ${shortLine(line)}`), ...more];
}

/** What was asked, changed, run and failed, in plain text. It is made from the record alone, with no model. */
export async function digestsOf(scope: Scope, sessions: readonly Session[]): Promise<(string | undefined)[]> {
  const [prompts, calls, files, replies] = await Promise.all([
    promptsOf(scope, sessions),
    allCallsOf(scope, sessions),
    filesOfSessions(scope, sessions),
    lastRepliesOf(scope, sessions),
  ]);
  const digests = sessions.map(async ({ row }, index) => {
    if (!mayReadContent(scope.viewer, { owner: row.owner, session: row.sid })) return undefined;
    const first = <Row>(rows: Row[]) => rows.slice(0, MAX_LINES_PER_SECTION);
    const summaries = async (some: CallRow[]) => {
      const inputs = await inputsOf(scope, some);
      return some.map((call, at) => summaryOfCall(row.client, call.name ?? '', readable(inputs[at])));
    };
    const [asked = [], made = [], reply] = [prompts[index], calls[index], replies[index]];
    const edited = (files[index] ?? []).filter((file) => file.writes > 0).map((file) => file.path);
    const commands = made.filter((call) => call.name === SHELL_TOOL);
    const failed = made.filter((call) => call.outcome === 'failed');
    const [errors, attempts] = await Promise.all([outputsOf(scope, first(failed)), summaries(first(failed))]);
    const failures = first(failed).map(
      (call, at) => `${call.name} ${shortLine(attempts[at] ?? '', 80)}: ${readable(errors[at]) ?? 'failed'}`,
    );
    const texts = (await contentOfLines(scope, first(asked))).map((text) => readable(text) ?? '');
    return [
      `${counted(asked.length, 'prompt')}, ${counted(made.length, 'tool call')} (${failed.length} failed), ${counted(edited.length, 'file')} changed.`,
      ...section('Prompts', texts, asked.length),
      ...section('Files changed', edited, edited.length),
      ...section('Commands', await summaries(first(commands)), commands.length),
      ...section('Failures', failures, failed.length),
      ...section('Last reply', [reply ?? ''], reply ? 1 : 0),
    ].join('\n');
  });
  return Promise.all(digests);
}
