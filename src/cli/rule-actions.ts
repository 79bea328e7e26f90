import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MAX_RULES_BYTES, parseRules, refused } from '../guard/rules/parse-rules.ts';
import { describeMistake, projectRulesPath, Rulebook } from '../guard/rules/rulebook.ts';
import { createAtomically, readTextIfPresent } from '../home/files.ts';
import { createHomeFolders, currentHome } from '../home/home.ts';
import { projectOf } from '../home/project.ts';
import { Problem } from '../model/problem.ts';
import { connect } from './daemon-client.ts';
import { clockTime, localDate, shortId, words } from './figures.ts';
import { table } from './table.ts';
import { print, printable, printJson } from './terminal.ts';

const STARTER = join(import.meta.dir, '../guard/rules/starter-rules.toml');
const ALL_CALLS = 2 ** 31 - 1;
const TRIAL = `query ($text: String!, $limit: Int) { tryRules(text: $text, limit: $limit, maxCalls: ${ALL_CALLS}) {
  callsChecked counts { rule action count } matches { rule action at session { id } toolName toolUseId summary } } }`;

interface Trial {
  callsChecked: number;
  counts: { rule: string; action: string; count: number }[];
  matches: { rule: string; at: string; session: { id: string }; summary: string }[];
}

function readRules(path: string) {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined)
    throw new Problem('not_found', `There is no ${path}. \`hookline rules init\` writes a starter set.`);
  if (size > MAX_RULES_BYTES)
    return {
      path,
      text: '',
      ...refused({ line: 1, message: `the file is larger than ${MAX_RULES_BYTES / 1024} KiB` }),
    };
  const text = readTextIfPresent(path) ?? '';
  const isProjectFile = path !== currentHome().rules && path.endsWith(projectRulesPath('/'));
  return { path, text, ...parseRules(text, { isProjectFile }) };
}

export async function initRules(): Promise<void> {
  const home = currentHome();
  if (existsSync(home.rules)) throw new Problem('conflict', `${home.rules} exists already, and was left as it is.`);
  createHomeFolders(home);
  createAtomically(home.rules, readFileSync(STARTER));
  const [file] = new Rulebook(home).filesFor();
  await print(
    printable(
      `Wrote ${file?.rules.length} rules to ${home.rules}. They are in force now.\n\`hookline rules test\` lists what they would have caught.`,
    ),
  );
}

export async function checkRules(file: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const home = currentHome();
  const project = projectOf(process.cwd());
  // Asking the rulebook also keeps a copy of each good file, to fall back on after a bad edit.
  const paths = file === undefined ? new Rulebook(home).filesFor(project).map(({ path }) => path) : [resolve(file)];
  const files = paths.map(readRules).map(({ text: _, ...result }) => result);
  if (files.some(({ mistakes }) => mistakes.length > 0)) process.exitCode = 1;
  if (json) return printJson(files);
  const lines = files.flatMap(({ path, rules, limits, mistakes }) => {
    const set = Object.entries(limits).map(([name, value]) => `${name} = ${value}`);
    return mistakes.length > 0
      ? mistakes.map((mistake) => describeMistake(path, mistake))
      : [`${path}: ${[`${rules.length} ${rules.length === 1 ? 'rule' : 'rules'}`, ...set].join(', ')}. No mistakes.`];
  });
  await print(printable(lines.join('\n') || 'There are no rules. `hookline rules init` writes a starter set.'));
}

export async function testRules(
  file: string | undefined,
  { json, limit }: { json?: boolean; limit: number },
): Promise<void> {
  const { path, text, mistakes } = readRules(resolve(file ?? currentHome().rules));
  if (mistakes.length > 0)
    throw new Problem('invalid', mistakes.map((mistake) => describeMistake(path, mistake)).join('\n'));
  const { tryRules: trial } = await (await connect()).query<{ tryRules: Trial }>(TRIAL, { text, limit });
  if (json) return printJson(trial);

  const total = trial.counts.reduce((sum, { count }) => sum + count, 0);
  const matches = table(trial.matches, [
    { title: 'TIME', text: ({ at }) => `${localDate(at)} ${clockTime(at)}` },
    { title: 'SESSION', text: ({ session }) => shortId(session.id) },
    { title: 'RULE', text: ({ rule }) => rule, shrinks: true },
    { title: 'CALL', text: ({ summary }) => summary, shrinks: true },
  ]);
  const counts = table(trial.counts, [
    { title: 'CAUGHT', text: ({ count }) => String(count), right: true },
    { title: 'ACTION', text: ({ action }) => words(action) },
    { title: 'RULE', text: ({ rule }) => rule, shrinks: true },
  ]);
  const listed =
    total > trial.matches.length ? ` The first ${trial.matches.length} are listed; --limit shows more.` : '';
  await print(
    [
      ...(trial.matches.length > 0 ? [matches] : []),
      counts,
      `${total} caught in ${trial.callsChecked} calls.${listed}`,
    ].join('\n\n'),
  );
}
