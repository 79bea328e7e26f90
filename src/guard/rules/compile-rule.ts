import type { FileUse } from '../../model/fact.ts';
import type { Invocation } from '../shell/read-shell.ts';
import type { RuleSpec } from './parse-rules.ts';
import { commandPattern, pathPattern, textPattern } from './patterns.ts';

/** A tool call as rules see it, the same for every client. */
export interface CallReading {
  /** Its tool's name, and the names of the tools that do the same in other clients. */
  toolNames: string[];
  project?: string;
  invocations: Invocation[];
  /** Absolute paths. */
  files: FileUse[];
  /** False when its shell text could not be read to the end. */
  isWhole: boolean;
}

export interface Rule extends RuleSpec {
  /** Every key that the rule has must match; within one key, any of its values. */
  matches(call: CallReading): boolean;
  /** The rule is about commands or paths, and all else in it matches. */
  dependsOnInput(call: CallReading): boolean;
}

export function compileRule(spec: RuleSpec, userHome: string): Rule {
  const texts = (patterns?: string[]) => patterns?.map((pattern) => textPattern(pattern, userHome));
  const paths = (patterns?: string[]) => patterns?.map((pattern) => pathPattern(pattern, userHome));
  const commands = spec.command?.map(commandPattern);
  const tools = texts(spec.tool);
  const servers = texts(spec.server?.map((server) => `mcp__${server}__*`));
  const args = texts(spec.args);
  // One whole path can also be reached by `cd`. With a wildcard, `~/*` would fit every file of a project.
  const located = texts(spec.args?.filter((pattern) => /^(\/|~|\$HOME)(\\.|[^\\*?[])*$/.test(pattern)));
  const [projects, included] = [paths(spec.project), paths(spec.path)];
  const excepted = spec.except_path?.map((pattern) => pathPattern(pattern, userHome, { isException: true }));

  const applies = ({ toolNames, project }: CallReading) =>
    (!tools || tools.some((test) => toolNames.some(test))) &&
    (!servers || servers.some((test) => toolNames.some(test))) &&
    (!projects || (project !== undefined && projects.some((test) => test(project, undefined))));

  const matchesFiles = (files: FileUse[], project: string | undefined) =>
    !included ||
    files.some(
      ({ path, access }) =>
        (spec.access ?? access) === access &&
        included.some((test) => test(path, project)) &&
        !excepted?.some((test) => test(path, project)),
    );

  const matchesInvocation = (invocation: Invocation, project: string | undefined) =>
    commands?.some((test) => test(invocation)) &&
    (!spec.flags || spec.flags.some((flag) => invocation.flags.has(flag))) &&
    !spec.except_flags?.some((flag) => invocation.flags.has(flag)) &&
    (!args ||
      args.some((test) => invocation.operands.some(test)) ||
      located?.some((test) => invocation.files.some(({ path }) => test(path)))) &&
    matchesFiles(invocation.files, project);

  return {
    ...spec,
    matches: (call) =>
      applies(call) &&
      (commands
        ? call.invocations.some((invocation) => matchesInvocation(invocation, call.project))
        : matchesFiles(call.files, call.project)),
    dependsOnInput: (call) => (commands ?? included) !== undefined && applies(call),
  };
}
