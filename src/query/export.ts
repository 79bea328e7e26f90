import { Problem } from '../model/problem.ts';
import { streamItems } from '../store/archive.ts';
import type { NumberedItem } from '../store/sealed-block.ts';
import { projectIn } from '../store/session-details.ts';
import { mayReadContent, type Scope } from './access.ts';
import { type ChatLine, chatPage, contentOfLines } from './chat.ts';
import type { Session } from './sessions.ts';

export const EXPORT_FORMATS = ['markdown', 'jsonl'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** Pieces are joined end to end. `next` is where the following one starts; null after the last. */
export interface ExportPiece {
  text: string;
  next: number | null;
}

const LINES_PER_PIECE = 300;
const CHARACTERS_PER_PIECE = 2_000_000;

/** Longer than any run of backticks in the text, so nothing in it can end the block and become markup. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), shortest));
}
const block = (text: string, language: string) =>
  `${fenceFor(text, 3)}${language}\n${text.replace(/\n$/, '')}\n${fenceFor(text, 3)}`;
const inline = (text: string) => `${fenceFor(text, 1)} ${text.replace(/[\r\n]+/g, ' ')} ${fenceFor(text, 1)}`;
const timeOf = (at: number) => new Date(at).toISOString();

function markdownHead({ row, details }: Session): string {
  const facts = {
    Client: row.client,
    Project: projectIn(details),
    Branch: details.gitBranch?.[1],
    Model: details.model?.[1],
  };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? [`- ${name}: ${inline(value)}`] : []));
  return `# Session ${inline(row.id)}\n\n${[...lines, `- From ${timeOf(row.first_at)} to ${timeOf(row.last_at)}`].join('\n')}\n`;
}

function markdownOf({ role, call, agent, at }: ChatLine, content: string): string {
  const who = agent ? `, subagent ${inline(agent)}` : '';
  const tool = inline(call?.name ?? 'unknown');
  if (role === 'tool_call') return `\n### Call of ${tool}${who}\n\n${block(content, 'json')}\n`;
  if (role === 'tool_result') return `\n### Result of ${tool}${who}: ${call?.outcome}\n\n${block(content, 'text')}\n`;
  return `\n## ${role === 'user' ? 'Prompt' : 'Reply'}${who}, ${timeOf(at)}\n\n${block(content, role === 'user' ? 'text' : 'markdown')}\n`;
}

async function markdownPiece(scope: Scope, session: Session, from: number): Promise<ExportPiece> {
  const lines = await chatPage(scope, session, { limit: LINES_PER_PIECE, offsetInTime: from });
  const contents = await contentOfLines(scope, lines);
  const sections = lines.map((line, index) => {
    const content = contents[index];
    return markdownOf(line, content instanceof Error ? `[${content.message}]` : (content ?? ''));
  });
  const next = lines.length === LINES_PER_PIECE ? from + lines.length : null;
  return { text: (from === 0 ? markdownHead(session) : '') + sections.join(''), next };
}

const BODY_FIELDS = { hook: 'payload', entry: 'entry', note: 'note', file: 'text' };

function jsonLineOf({ row }: Session, { seq, item }: NumberedItem): string {
  const head = { sessionId: row.id, client: row.client, seq, kind: item.kind, name: item.name, at: timeOf(item.at) };
  // The body goes in as it was stored, which keeps numbers too large to parse. In JSON a line break is only spacing.
  const body = item.kind === 'file' ? JSON.stringify(item.body) : item.body.replace(/[\r\n]+/g, ' ');
  return `${JSON.stringify(head).slice(0, -1)},"${BODY_FIELDS[item.kind]}":${body}}\n`;
}

async function jsonLinesPiece({ store }: Scope, session: Session, from: number): Promise<ExportPiece> {
  let text = '';
  for await (const items of streamItems(store, session.row.sid, from)) {
    for (const numbered of items) {
      if (text.length > CHARACTERS_PER_PIECE) return { text, next: numbered.seq };
      text += jsonLineOf(session, numbered);
    }
  }
  return { text, next: null };
}

/** Markdown is the conversation in order of time. JSON Lines is every archived item, whole, in commit order. */
export function exportPiece(scope: Scope, session: Session, format: ExportFormat, from: number): Promise<ExportPiece> {
  if (!mayReadContent(scope.viewer, { owner: session.row.owner, session: session.row.sid })) {
    throw new Problem('forbidden', "Only a session's owner can export it.");
  }
  return (format === 'markdown' ? markdownPiece : jsonLinesPiece)(scope, session, Math.max(0, from));
}
