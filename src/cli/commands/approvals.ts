import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { shortId } from '../figures.ts';
import { examples, oneLine, print, printable, printJson, styled } from '../terminal.ts';

const PENDING = `query ($session: String) { approvals(sessionId: $session) {
  id sessionId agentId toolName command diff input cwd rule requestedAt expiresAt answerable mayBeAnswered waiting } }`;

interface Request {
  id: string;
  sessionId: string;
  toolName: string | null;
  command: string | null;
  diff: string | null;
  input: string | null;
  cwd: string | null;
  rule: string | null;
  answerable: boolean;
  mayBeAnswered: boolean;
  waiting: boolean;
}

function standing({ id, answerable, mayBeAnswered, waiting }: Request): string {
  if (!answerable) return 'Only its terminal can answer this, and it may have been answered there.';
  const how = `hookline approve ${id}, or hookline deny ${id}.`;
  if (!waiting) return `Denied for now; an approval lets the agent make the same call again. ${how}`;
  return mayBeAnswered ? `${how} Its terminal asks too, and it may have been answered there.` : how;
}

function describe(request: Request): string {
  const { id, sessionId, toolName, command, diff, input, cwd, rule } = request;
  const about = [toolName, `session ${shortId(sessionId)}`, cwd, rule && `rule "${rule}"`].filter(Boolean).join('  ');
  const lines = printable(command ?? diff ?? input ?? '(Its input is not known.)').split('\n');
  const shown = lines.map(
    (line) => `    ${styled(diff && /^[+-]/.test(line) ? (line[0] === '+' ? 'green' : 'red') : undefined, line)}`,
  );
  return [`${styled('bold', id)}  ${oneLine(about)}`, ...shown, styled('dim', `  ${standing(request)}`)].join('\n');
}

export default (command: Command) =>
  command
    .description('List the calls that wait for a person, each with its whole command or diff')
    .argument('[session]', 'only this session')
    .option('--json', 'print them as JSON')
    .addHelpText('after', examples('hookline approvals'))
    .action(async (session: string | undefined, { json }: { json?: boolean }) => {
      const { approvals } = await (await connect()).query<{ approvals: Request[] }>(PENDING, { session });
      await (json ? printJson(approvals) : print(approvals.map(describe).join('\n\n') || 'Nothing waits for you.'));
    });
