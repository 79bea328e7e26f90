import { ago, shortId } from './figures.ts';
import { oneLine, printable, styled, terminalWidth } from './terminal.ts';

export const PART_ROLES = { prompt: 'USER', reply: 'ASSISTANT', input: 'TOOL_CALL', output: 'TOOL_RESULT' };

export const RESULT_FIELDS =
  'sessionId session { client project { name path } } at role matchField toolName callId agentId sequence snippet before hit after';

export interface SearchResult {
  sessionId: string;
  session: { project: { name: string } | null };
  at: string;
  role: string;
  toolName: string | null;
  before: string;
  hit: string;
  after: string;
}

const INDENT = '  ';

const fitted = (line: string) =>
  Bun.stringWidth(line) > terminalWidth() ? Bun.sliceAnsi(line, 0, terminalWidth(), '…') : line;

function heading({ sessionId, session, at, role, toolName }: SearchResult): string {
  const part = Object.entries(PART_ROLES).find(([, name]) => name === role)?.[0];
  const details = [ago(at), session.project?.name, [toolName, part].join(' ')].flatMap((text) =>
    text ? [oneLine(text)] : [],
  );
  return `${styled('cyan', oneLine(shortId(sessionId)))}  ${styled('dim', details.join('  '))}`;
}

/** On a narrow terminal the text before the hit gives way first. */
function excerpt({ before, hit, after }: SearchResult): string {
  const lead = printable(before);
  const excess = Bun.stringWidth(lead) - Math.floor(terminalWidth() / 3);
  const shown = excess > 0 ? `…${Bun.sliceAnsi(lead, excess + 1)}` : lead;
  return INDENT + shown + styled('yellow', styled('bold', printable(hit))) + printable(after);
}

/** Two lines for each result: where it is, and what it says. */
export const searchListing = (results: SearchResult[]): string =>
  results
    .flatMap((result) => [heading(result), excerpt(result)])
    .map(fitted)
    .join('\n');
