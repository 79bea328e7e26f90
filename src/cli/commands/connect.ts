import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { serverAt } from '../../model/loopback.ts';
import { Problem } from '../../model/problem.ts';
import { ask, canAsk, confirm } from '../confirm.ts';
import { connect } from '../daemon-client.ts';
import { wholeProject } from '../options.ts';
import { examples, print, printable } from '../terminal.ts';

interface Options {
  token?: string;
  content?: boolean;
  project?: string[];
  machine?: string;
  yes?: boolean;
}

const METADATA = `times and ids; the folder, project and git branch; the client, its version and the model;
  the names, outcomes and durations of tool calls; token counts; stops, pauses and the names of rules that applied`;
const CONTENT = 'prompts, replies, commands, file names, tool inputs and tool outputs';

function notice(url: string, { content, project }: Options): string {
  return [
    `Hookline will send ${url} the past and future sessions of ${project?.join(', ') ?? 'all projects on this machine'}.`,
    `Sent: metadata and usage, which is ${METADATA}.`,
    content ? `Sent too: content, which is ${CONTENT}, with secrets redacted.` : `Not sent: ${CONTENT}.`,
    'Never sent: reasoning and system prompts.',
    `That server can stop, pause and resume your agents and answer their requests. Its admins see the metadata${content ? ', and whoever runs it holds the key to the content' : ''}.`,
  ].join('\n');
}

async function run(address: string, options: Options): Promise<void> {
  const url = serverAt(address);
  const token = (options.token ?? (isatty(0) ? await ask('Your token: ') : await Bun.stdin.text())).trim();
  if (!token)
    throw new Problem(
      'invalid',
      'Give your token on stdin or with --token. `hookline user add` on the server prints it.',
    );
  await print(printable(notice(url, options)));
  if (!options.yes && canAsk() && !(await confirm('Connect?'))) throw new Problem('invalid', 'Nothing was sent.');
  const { connect: connection } = await (await connect()).query<{ connect: { user: string; machine: string } }>(
    `mutation ($url: String!, $token: String!, $content: Boolean, $projects: [String!], $machine: String) {
      connect(url: $url, token: $token, content: $content, projects: $projects, machine: $machine) { user machine } }`,
    { url, token, content: options.content, projects: options.project, machine: options.machine },
  );
  await print(
    printable(
      `\nConnected as ${connection.user}, from ${connection.machine}. \`hookline status\` shows what is left to send.`,
    ),
  );
}

export default (command: Command) =>
  command
    .description("Forward this machine's record to a team's server")
    .argument('<url>', "the server's address")
    .option('--token <token>', 'your token there; by default it is read from stdin')
    .option('--content', 'send redacted content too, and not only metadata and usage')
    .option('--project <path>', 'only this project; can be repeated', (path: string, others: string[] = []) => [
      ...others,
      wholeProject(path),
    ])
    .option('--machine <name>', 'what the server calls this machine; by default its host name')
    .option('--yes', 'do not ask')
    .addHelpText(
      'after',
      examples(
        'hookline connect https://hookline.example.com < token.txt',
        'hookline connect https://hookline.example.com --project ~/work/shop --content',
      ),
    )
    .action(run);
