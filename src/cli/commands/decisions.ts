import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { clockTime, localDate, shortId, words } from '../figures.ts';
import { limitOption } from '../options.ts';
import { table } from '../table.ts';
import { examples, print, printJson } from '../terminal.ts';

const LOG = `query ($session: String, $rule: String, $limit: Int) { decisions(sessionId: $session, rule: $rule, limit: $limit) {
  at action code rule reason sessionId agentId toolName toolUseId command } }`;

interface Line {
  at: string;
  action: string;
  code: string | null;
  rule: string | null;
  reason: string;
  sessionId: string | null;
  command: string | null;
}

export default (command: Command) =>
  command
    .description('List what the guard denied, held and flagged, newest first')
    .argument('[session]', 'only this session')
    .option('--rule <name>', 'only this rule')
    .addOption(limitOption(50))
    .option('--json', 'print them as JSON')
    .addHelpText('after', examples('hookline decisions', 'hookline decisions --rule "no force push"'))
    .action(
      async (session: string | undefined, { json, ...filter }: { json?: boolean; rule?: string; limit: number }) => {
        const { decisions } = await (await connect()).query<{ decisions: Line[] }>(LOG, { session, ...filter });
        if (json) return printJson(decisions);
        if (decisions.length === 0) return print('The guard has decided nothing that fits.');
        await print(
          table(decisions, [
            { title: 'TIME', text: ({ at }) => `${localDate(at)} ${clockTime(at)}` },
            { title: 'SESSION', text: ({ sessionId }) => shortId(sessionId ?? '') },
            {
              title: 'ACTION',
              text: ({ action }) => words(action),
              style: ({ action }) => (/DENY|RAN/.test(action) ? 'red' : undefined),
            },
            { title: 'RULE', text: ({ rule, code }) => rule ?? code ?? '', shrinks: true },
            {
              title: 'CALL OR REASON',
              text: ({ command, reason, rule }) => (rule === 'shared-file' ? reason : (command ?? reason)),
              shrinks: true,
            },
          ]),
        );
      },
    );
