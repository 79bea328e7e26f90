import { describeMistake, Rulebook } from '../../guard/rules/rulebook.ts';
import { readStateFile } from '../../guard/state-file.ts';
import { projectOf } from '../../home/project.ts';
import { type Check, ok, problem } from '../check.ts';

export const check: Check = ({ home, cwd }) => {
  const verdicts = new Rulebook(home).filesFor(cwd && projectOf(cwd)).map(({ path, rules, mistakes, isUnusable }) => {
    if (!mistakes[0]) return ok(`Rules in force from ${path}: ${rules.length}.`);
    const effect = isUnusable
      ? 'It has no earlier good version, so calls that it might forbid are denied.'
      : 'Its last good version stays in force.';
    return problem(
      `${describeMistake(path, mistakes[0])}. ${effect}`,
      'Correct it. `hookline rules check` lists every mistake.',
    );
  });
  if (readStateFile(home)) return verdicts;
  const message = `The record of stops in ${home.guard} is damaged, so calls are denied whenever the daemon is away.`;
  return [...verdicts, problem(message, 'Run `hookline down`, then `hookline up`, which writes it anew.')];
};
