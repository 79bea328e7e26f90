// For when the guard's own code cannot be loaded or fails, so this imports next to nothing.
import { commonOutputOf, questionIn } from '../clients/decision-format.ts';
import { homeAt } from '../home/home.ts';
import { projectOf } from '../home/project.ts';
import type { Gate } from '../model/decision.ts';
import type { HookEvent } from '../model/hook-event.ts';

const CALLS = new Map<unknown, Gate>([
  ['PreToolUse', 'call'],
  ['PreSkillShellCommand', 'call'],
]);
const REASON =
  'authorization_unavailable: Hookline is damaged and cannot check this call. End your turn, and tell the user to run: hookline install';

const textOf = (path: string) =>
  Bun.file(path)
    .text()
    .catch(() => '');

/** Denies a call that a stop or a rule might cover, and no other. */
export async function lastResort({ text, origin }: HookEvent, root: string): Promise<string> {
  const question = questionIn(JSON.parse(text), CALLS);
  if (!question) return '';
  const home = homeAt(root);
  const project = projectOf(origin.projectDir ?? question.cwd ?? '/');
  const files = [`${home.guard}/state.json`, home.rules, `${project}/.hookline/rules.toml`];
  const [state = '', ...rules] = await Promise.all(files.map(textOf));
  const mayBeStopped =
    /"kind":"(all|project)"/.test(state) || state.includes(`"sessionId":${JSON.stringify(question.sessionId)}`);
  const mayBeForbidden = /^\s*action\s*=\s*["'](deny|ask)/m.test(rules.join('\n'));
  return mayBeStopped || mayBeForbidden
    ? JSON.stringify(commonOutputOf(question, { kind: 'deny', reason: REASON }))
    : '';
}
