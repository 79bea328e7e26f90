import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { beforeOption, timeRangeOf } from '../dates.ts';
import { wholeProject } from '../options.ts';
import { requireConsent } from '../require-consent.ts';
import { counted, examples, print, printable, printJson } from '../terminal.ts';

interface Forgotten {
  sessionCount: number;
  sessionIds: string[];
  firstSeenAt: string | null;
  lastSeenAt: string | null;
}
interface Options {
  project?: string;
  before?: string;
  yes?: boolean;
  json?: boolean;
}

const ANSWER = '(scope: $scope) { sessionCount sessionIds firstSeenAt lastSeenAt } }';
const PREVIEW = `query ($scope: ForgetScope!) { it: wouldForget${ANSWER}`;
const FORGET = `mutation ($scope: ForgetScope!) { it: forget${ANSWER}`;

const localDay = (time: string | null) => new Date(time ?? 0).toLocaleDateString('sv');

function described({ sessionCount, sessionIds, firstSeenAt, lastSeenAt }: Forgotten): string {
  if (sessionCount === 0) return 'no stored session';
  const days = [...new Set([firstSeenAt, lastSeenAt].map(localDay))].join(' to ');
  return `${sessionCount === 1 ? `session ${sessionIds[0]}` : counted(sessionCount, 'session')} (${days})`;
}

export default (command: Command) =>
  command
    .description("Delete a session, a project's sessions or all old ones for good. No import brings them back")
    .argument('[session]', 'its id, or a unique start or end of it')
    .option('--project <path>', 'every session of this project so far', wholeProject)
    .addOption(beforeOption('every session whose last event is earlier: 2027-01-02, 90d'))
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('hookline forget 3f9a1c2e', 'hookline forget --project ~/shop', 'hookline forget --before 90d --yes'),
    )
    .action(async (session: string | undefined, { project, before: when, yes, json }: Options) => {
      if ([session, project, when].filter((given) => given !== undefined).length !== 1)
        command.error('error: name exactly one of a session, --project and --before');
      const before = timeRangeOf({ since: when }).since;
      const daemon = await connect();
      const ask = async (operation: string, sessionId?: string) =>
        (await daemon.query<{ it: Forgotten }>(operation, { scope: { sessionId, project, before } })).it;

      const chosen = await ask(PREVIEW, session);
      const shutOut = project
        ? `in the history of ${project} so far`
        : before
          ? `in anything from before ${before}`
          : 'it back';
      await requireConsent(`This deletes ${described(chosen)} for good, and no import will bring ${shutOut}.`, yes);
      const forgotten = await ask(FORGET, session && chosen.sessionIds[0]);
      if (json) return printJson(forgotten);
      await print(printable(`Forgot ${described(forgotten)}.`));
      if (forgotten.sessionCount > 0) await print("Backups and the clients' own transcripts are not touched.");
    });
