/**
 * The guard's one decision, shared by the daemon, the hook's slow path and the MCP tools. It does no I/O.
 *
 * - A stop goes first, then a pause, then `deny` rules, then all that asks. Nothing here ever allows.
 * - Where a stop or a rule might cover a call and that cannot be found out, the call is denied.
 * - Hookline keeps a client waiting only where the user asked for that, or where the client's own prompt is on the screen
 *   meanwhile. So with no rules, no prompt is hidden and no headless run waits.
 */
import { toolboxes } from '../clients/toolboxes.ts';
import type { SessionClient } from '../model/client.ts';
import type { Question } from '../model/decision.ts';
import { type Control, controlOver, type GuardState } from './controls.ts';
import type { Policy } from './policy.ts';
import { readCall } from './read-call.ts';
import { type Denial, denials } from './reasons.ts';
import type { RuleFile } from './rules/rulebook.ts';
import { SELF_PROTECTION } from './self-protection.ts';

export interface Situation {
  client: SessionClient;
  /** Undefined when it cannot be read. */
  state: GuardState | undefined;
  project: string | undefined;
  ruleFiles: RuleFile[];
  policy: Policy;
  now: number;
}

/**
 * How a person is reached. `hold`: the call waits for an answer given in Hookline. `terminal`: the client asks.
 * `retry`: the call is denied now, and an approval lets the same call through later.
 */
export type Route = 'hold' | 'terminal' | 'retry';

export type Ruling = { flags?: string[] } & (
  | { kind: 'pass' }
  | { kind: 'deny'; denial: Denial; control?: Control }
  | { kind: 'pause'; control: Control }
  | { kind: 'ask'; route: Route; rule?: string }
);

function routeOfCall(question: Question, policy: Policy, isUsersRule: boolean): Route {
  if (question.canPrompt) return 'terminal';
  return isUsersRule || policy.remoteApprovals ? 'hold' : 'retry';
}

function matchRules(question: Question, { client, project, ruleFiles, policy }: Situation): Ruling {
  const hasRules = ruleFiles.some(({ rules, isUnusable }) => rules.length > 0 || isUnusable);
  const command = hasRules ? undefined : toolboxes[client].commandOf(question.tool ?? '', question.input);
  if (command !== undefined && !policy.selfProtection.mayConcern(command, question.cwd)) return { kind: 'pass' };

  const call = readCall(client, question, project, policy.variables);
  const rules = ruleFiles.flatMap((file) => file.rules);
  const matched = rules.filter((rule) => rule.matches(call));
  const flags = matched.filter((rule) => rule.action === 'flag').map((rule) => rule.name);

  const denying = matched.find((rule) => rule.action === 'deny');
  if (denying) return { kind: 'deny', denial: denials.rule(denying), flags };
  const unusable = ruleFiles.find(
    ({ isUnusable, reach }) =>
      isUnusable &&
      (!reach || reach.some((rule) => rule.matches(call) || (!call.isWhole && rule.dependsOnInput(call)))),
  );
  if (unusable) return { kind: 'deny', denial: denials.unusableRules(unusable), flags };
  const blinded = !call.isWhole && rules.find((rule) => rule.action !== 'flag' && rule.dependsOnInput(call));
  if (blinded) return { kind: 'deny', denial: denials.unreadableCommand(blinded), flags };

  const asking = matched.find((rule) => rule.action === 'ask')?.name;
  const rule = asking ?? (policy.selfProtection.catches(call, question.input) ? SELF_PROTECTION : undefined);
  if (rule === undefined) return { kind: 'pass', flags };
  return { kind: 'ask', route: routeOfCall(question, policy, asking !== undefined), rule, flags };
}

function byRules(question: Question, situation: Situation): Ruling {
  try {
    return matchRules(question, situation);
  } catch {
    const couldBlock = situation.ruleFiles.some(({ rules }) => rules.some(({ action }) => action !== 'flag'));
    return couldBlock ? { kind: 'deny', denial: denials.unreadableCall() } : { kind: 'pass' };
  }
}

function onPermission(question: Question, situation: Situation): Ruling {
  const ruling = byRules(question, situation);
  if (ruling.kind === 'deny') return { ...ruling, flags: undefined };
  const canHold = (question.canPrompt || situation.policy.remoteApprovals) && !question.needsTerminal;
  return { kind: 'ask', route: canHold ? 'hold' : 'terminal', rule: ruling.kind === 'ask' ? ruling.rule : undefined };
}

export function decide(question: Question, situation: Situation): Ruling {
  const { state, project, now } = situation;
  const { gate, sessionId, agentId } = question;
  if (!state) return gate === 'call' ? { kind: 'deny', denial: denials.unreadableState() } : { kind: 'pass' };

  const control = controlOver(state, { sessionId, agentId, project }, now);
  if (control?.kind === 'stop') return { kind: 'deny', denial: denials.stop(control, gate), control };
  if (gate === 'prompt') return { kind: 'pass' };
  if (gate === 'permission') return onPermission(question, situation);
  return control ? { kind: 'pause', control } : byRules(question, situation);
}
