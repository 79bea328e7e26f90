/** What `stop`, `pause` and `resume` share: how a scope is named, and how the result is told. */
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { NamedScope } from '../guard/resolve-scope.ts';
import { projectOf } from '../home/project.ts';
import { messageOf } from '../model/problem.ts';
import { connect } from './daemon-client.ts';
import { print, printable, printJson } from './terminal.ts';

export type Verb = 'stop' | 'pause' | 'resume';

interface Options {
  agent?: string;
  project?: string;
  all?: boolean;
  json?: boolean;
  kill?: boolean;
  message?: string;
}

interface Result {
  sessions: { id: string; control: { status: string } | null }[];
  notes: string[];
  reachable: boolean;
}

const STOP_ALONE_AFTER_MS = 1000;
const FIELDS = '{ sessions { id control { status } } notes reachable }';
const MUTATIONS: Record<Verb, string> = {
  stop: `mutation ($scope: ControlScope!, $kill: Boolean) { result: stop(scope: $scope, kill: $kill) ${FIELDS} }`,
  pause: `mutation ($scope: ControlScope!) { result: pause(scope: $scope) ${FIELDS} }`,
  resume: `mutation ($scope: ControlScope!, $message: String) { result: resume(scope: $scope, message: $message) ${FIELDS} }`,
};

function headline(verb: Verb, { agentId, project, all }: NamedScope, { sessions }: Result): string {
  const live = `${sessions.length} live now`;
  const session = `session ${sessions[0]?.id}`;
  const subject = all
    ? `all sessions (${live})`
    : project
      ? `${project} (${live})`
      : agentId
        ? `subagent ${agentId} of ${session}`
        : session;
  if (verb === 'resume') return `Resumed ${subject}.`;
  const later = all || project ? ', also in sessions that start later' : '';
  return verb === 'stop'
    ? `Stop requested for ${subject}. Every further call that reaches a hook is denied${later}.`
    : `Pause requested for ${subject}. The next call waits for \`hookline resume\`${later}.`;
}

const projectAt = (path: string) => projectOf(existsSync(path) ? realpathSync(path) : resolve(path));

/** Undefined when no daemon starts, and the change went to the guard's file instead. */
async function connectOrActAlone(verb: 'stop' | 'resume', named: NamedScope, { kill, message }: Options) {
  const actAlone = async () => (await import('./control-offline.ts')).controlOffline(verb, named);
  // Replacing a hung daemon takes many seconds, and the agent must not work on meanwhile.
  const timer = setTimeout(() => verb === 'stop' && actAlone().catch(() => {}), STOP_ALONE_AFTER_MS);
  try {
    return await connect();
  } catch (error) {
    console.error(`hookline: the daemon does not start: ${printable(messageOf(error))}`);
    await print(await actAlone());
    if (kill || message) throw new Error(`${kill ? '--kill' : '--message'} needs the daemon, and was left out.`);
  } finally {
    clearTimeout(timer);
  }
}

async function run(verb: Verb, sessionId: string | undefined, options: Options, command: Command): Promise<void> {
  const { agent: agentId, all, kill, message } = options;
  const named: NamedScope = { sessionId, agentId, project: options.project && projectAt(options.project), all };
  const given = [sessionId ?? agentId, named.project, all].filter((part) => part !== undefined).length;
  if (given > 1 || (given === 0 && !(await import('./confirm.ts')).canAsk()))
    command.error('error: name one of a session, --agent ID, --project PATH and --all');

  const daemon =
    given === 0 || agentId !== undefined || verb === 'pause'
      ? await connect()
      : await connectOrActAlone(verb, named, options);
  const scope = daemon && (given === 0 ? await (await import('./pick-scope.ts')).pickScope(daemon, verb) : named);
  if (!daemon || !scope) return;

  const { result } = await daemon.query<{ result: Result }>(MUTATIONS[verb], { scope, kill, message });
  if (verb !== 'resume' && scope.project && result.sessions.length === 0 && !existsSync(scope.project))
    result.notes.push('There is no such folder. If the path is mistyped, nothing that you meant is held.');
  if (!result.reachable) process.exitCode = 1;
  await (options.json
    ? printJson(result)
    : print(printable([headline(verb, scope, result), ...result.notes].join('\n'))));
}

export const controlCommand = (command: Command, verb: Verb): Command =>
  command
    .argument('[session]', 'its id, or a unique start or end of it; with no scope, a terminal offers a list')
    .option('--agent <id>', 'a subagent, and those that it started')
    .option('--project <path>', "every session in this folder's project, or in projects below it")
    .option('--all', 'every session')
    .option('--json', 'print the result as JSON')
    .action((session: string | undefined, options: Options) => run(verb, session, options, command));
