import { existsSync } from 'node:fs';
import { dirname, extname, join, parse, resolve } from 'node:path';
import { clientFolder } from '../../clients/folders.ts';
import { hookFileAt, hookFilesOf, hookFilesUnder, hookPlaces } from '../../clients/hook-files.ts';
import { type Environment, userHome } from '../../home/home.ts';
import { homeOfHookCommand, shellQuoted } from '../../home/hook-command.ts';
import { CLIENT_NAMES, type ClientName } from '../../model/client.ts';
import type { HookFile } from '../../model/hook-file.ts';
import { Problem } from '../../model/problem.ts';
import { similarName } from '../../model/similar-name.ts';
import type { Finding } from './finding.ts';
import { ALL_TARGETS, judgeTrace, type Target } from './judge-trace.ts';
import { languageOfScript } from './languages.ts';
import { type CommandHook, readHookFile } from './read-hook-file.ts';
import { MAX_SCRIPT_BYTES, type Place, readSource, statOf } from './source.ts';
import { Trace } from './trace.ts';
import { Shell } from './trace-shell.ts';
import { INPUT, literal } from './value.ts';

export interface LintOptions {
  cwd: string;
  env: Environment;
  client?: ClientName;
  /** What scripts that are named on their own are run for. */
  event?: string;
}

export interface LintReport {
  /** The settings files and scripts that were read. */
  files: string[];
  findings: Finding[];
}

const EVENTS = new Set(ALL_TARGETS.map(({ event }) => event));
const FOLDERS = CLIENT_NAMES.map((client) => hookPlaces[client].projectFolder);

function traceCommand(command: string, place: Place, project: string, env: Environment): Trace {
  const trace = new Trace(EVENTS);
  const variables = new Map(
    Object.entries({ ...env, PWD: project }).map(([name, value]) => [
      name,
      value === undefined ? undefined : literal(value),
    ]),
  );
  const state = {
    variables,
    functions: new Map(),
    folder: project,
    project,
    tested: new Set<string>(),
    isHookCommand: true,
  };
  try {
    new Shell(trace, { text: command, placeAt: () => place }, state, []).run({
      input: INPUT,
      write: (value, source) => trace.print(value, source.placeAt(0)),
      isHookOutput: true,
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Problem(
      'too_large',
      `${place.file}, line ${place.line}: this hook's code is nested too deeply to check.`,
    );
  }
  return trace;
}

/** The nearest folder from here up that has a client's project settings or is a repository. */
function projectAround(start: string, env: Environment): string {
  for (let folder = start; folder !== dirname(folder) && folder !== userHome(env); folder = dirname(folder))
    if ([...FOLDERS, '.git'].some((name) => existsSync(join(folder, name)))) return folder;
  return start;
}

function traceHooks(hooks: CommandHook[], { cwd, env }: LintOptions) {
  const theirs = hooks.filter(({ command }) => homeOfHookCommand(command) === undefined);
  return [...Map.groupBy(theirs, ({ file, command }) => `${file.path}\n${command}`).values()].flatMap((same) => {
    if (!same[0]) return [];
    const { file, line, command } = same[0];
    const isUsers = file.pluginRoot || dirname(file.path) === clientFolder(file.client, env);
    const project = projectAround(isUsers ? cwd : dirname(file.path), env);
    const variables = { HOME: userHome(env), ...hookPlaces[file.client].hookVariables(project, file.pluginRoot) };
    const targets = same.flatMap(({ event, isAsync }) =>
      ALL_TARGETS.filter((target) => target.client === file.client && target.event === event).map((target) => ({
        ...target,
        isAsync,
      })),
    );
    const trace = traceCommand(command, { file: file.path, line }, project, variables);
    return { trace, targets, client: file.client, script: [...trace.scripts.keys()][0] };
  });
}

function lintSettings(files: HookFile[], options: LintOptions): LintReport {
  const read = [...new Map(files.map((file) => [file.path, file])).values()].map(readHookFile);
  const traced = traceHooks(
    read.flatMap(({ hooks }) => hooks),
    options,
  );
  const findings = traced.flatMap(({ trace, targets, client, script }) => {
    // A script that several entries run is written for all of their events.
    const shared = traced.filter((other) => script && other.script === script).flatMap((other) => other.targets);
    const isOpen = trace.takesMode || targets.length === 0;
    const possible = isOpen ? ALL_TARGETS.filter((target) => target.client === client) : script ? shared : targets;
    return judgeTrace(trace, possible, !isOpen);
  });
  return {
    files: [...files.map(({ path }) => path), ...traced.flatMap(({ trace }) => [...trace.scripts.keys()])],
    findings: [...read.flatMap((each) => each.findings), ...findings],
  };
}

/** A script called `post-tool-use.sh` is taken to serve PostToolUse and PostToolUseFailure. */
function targetsOfScript(file: string, { client, event }: LintOptions): Target[] {
  const named = similarName(parse(file).name, EVENTS);
  const all = ALL_TARGETS.filter((target) => !client || target.client === client);
  const fitting = all.filter((target) => (event ? target.event === event : !named || target.event.includes(named)));
  return named === 'Stop' && !event ? fitting.filter((target) => target.event.endsWith(named)) : fitting;
}

function lintScript(file: string, options: LintOptions): LintReport {
  const source = readSource(file);
  if (!source || !languageOfScript(file, source.text)) {
    const limit = `${MAX_SCRIPT_BYTES / 2 ** 20} MB`;
    throw new Problem(
      'invalid',
      `${file} is no settings file, and no shell, Python, JavaScript or TypeScript file in UTF-8 of up to ${limit}.`,
    );
  }
  const project = projectAround(dirname(file), options.env);
  const trace = traceCommand(shellQuoted(file), { file, line: 1 }, project, { HOME: userHome(options.env) });
  // How it is started is not known, so it need not be executable.
  trace.unrunnable.length = 0;
  return { files: [...trace.scripts.keys()], findings: judgeTrace(trace, targetsOfScript(file, options), false) };
}

function scriptsUnder(folder: string): string[] {
  const found = new Bun.Glob('*.{sh,bash,zsh,py,js,mjs,cjs,ts,mts,cts}').scanSync({ cwd: folder, absolute: true });
  return [...found].sort();
}

/** With no paths: the hooks of the user, of the user's plugins, and of the project around `cwd`. It runs nothing. */
export function lintHooks(paths: string[], options: LintOptions): LintReport {
  const { cwd, env, client, event } = options;
  const clients = client ? [client] : CLIENT_NAMES;
  const usual = () => clients.flatMap((each) => hookFilesOf(each, clientFolder(each, env), projectAround(cwd, env)));
  const settings = paths.length === 0 ? usual() : [];
  const scripts: string[] = [];
  for (const path of paths.map((given) => resolve(cwd, given))) {
    const stat = statOf(path);
    if (!stat) throw new Problem('not_found', `${path} does not exist.`);
    const inside = stat.isDirectory() ? hookFilesUnder(path).filter((file) => clients.includes(file.client)) : [];
    if (stat.isDirectory() && inside.length === 0) scripts.push(...scriptsUnder(path));
    else if (stat.isDirectory()) settings.push(...inside);
    else if (/^\.(json|toml)$/i.test(extname(path)))
      settings.push(hookFileAt(path, client ?? clients.find((each) => dirname(path) === clientFolder(each, env))));
    else scripts.push(path);
  }

  // Settings that run a script say which events it is for.
  const registered = scripts.length > 0 && !event ? lintSettings([...usual(), ...settings], options) : undefined;
  const reports = scripts.map((script) =>
    registered?.files.includes(script)
      ? { files: [script], findings: registered.findings.filter(({ file }) => file === script) }
      : lintScript(script, options),
  );
  reports.push(lintSettings(settings, options));
  const findings = new Map(
    reports.flatMap((report) => report.findings).map((finding) => [Object.values(finding).join('\n'), finding]),
  );
  return {
    files: [...new Set(reports.flatMap((report) => report.files))],
    findings: [...findings.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
  };
}
