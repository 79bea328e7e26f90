// Claude Code is lenient: it passes over unknown fields, and obeys a valid answer whatever the exit code.
import { z } from 'zod';
import { asObject, type JsonObject } from '../../model/json.ts';
import type { Effect, Fault, HookResult, Verdict } from '../../model/verdict.ts';
import { brokenJsonFault, exitFault, parseAnswer, schemaFault } from '../answer-checks.ts';
import type { claudeCodeCatalogue } from './catalogue.ts';

const text = z.string().optional();
const flag = z.boolean().optional();
const object = z.looseObject({}).optional();
const context = { additionalContext: text };
const permission = {
  permissionDecision: z.enum(['allow', 'deny', 'ask', 'defer']).optional(),
  permissionDecisionReason: text,
};
const watch = { watchPaths: z.array(z.string()).optional() };
const elicitation = { action: z.enum(['accept', 'decline', 'cancel']).optional(), content: object };

interface EventRules {
  /** What exit code 2 and `decision: "block"` do. */
  block?: Effect;
  /** What output that is no JSON does. */
  text?: Effect;
  /** The fields of `hookSpecificOutput`. An event without them rejects it altogether. */
  specific?: z.ZodRawShape;
}

const RULES: Record<string, EventRules> = {
  PreToolUse: { block: 'block', specific: { ...permission, ...context, updatedInput: object } },
  PreSkillShellCommand: { block: 'block', specific: { ...permission, updatedInput: object } },
  PermissionRequest: {
    specific: { decision: z.object({ behavior: z.enum(['allow', 'deny']), message: text, interrupt: flag }) },
  },
  PermissionDenied: { specific: { retry: flag } },
  PostToolUse: { block: 'feedback', specific: { ...context, updatedToolOutput: z.unknown().optional() } },
  PostToolUseFailure: { block: 'feedback', specific: context },
  PostToolBatch: { block: 'halt', specific: context },
  UserPromptSubmit: { block: 'block', text: 'context', specific: { ...context, sessionTitle: text } },
  UserPromptExpansion: { block: 'block', text: 'context', specific: context },
  SessionStart: { text: 'context', specific: { ...context, ...watch, sessionTitle: text, initialUserMessage: text } },
  Setup: { specific: context },
  Notification: { specific: context },
  SubagentStart: { specific: context },
  Stop: { block: 'keep_going', specific: context },
  SubagentStop: { block: 'keep_going', specific: context },
  PreCompact: { block: 'block', text: 'context' },
  PreModelSwitch: { block: 'block', specific: permission },
  PostModelSwitch: { specific: context },
  TeammateIdle: { block: 'block' },
  TaskCreated: { block: 'block' },
  TaskCompleted: { block: 'block' },
  ConfigChange: { block: 'block' },
  Elicitation: { block: 'block', specific: elicitation },
  ElicitationResult: { block: 'block', specific: elicitation },
  CwdChanged: { specific: watch },
  FileChanged: { specific: watch },
  MessageDisplay: { specific: { displayContent: text } },
  WorktreeCreate: { block: 'block', text: 'rewrite', specific: { worktreePath: z.string() } },
} satisfies Partial<Record<keyof typeof claudeCodeCatalogue.events, EventRules>>;

const schemas = new Map<string, z.ZodType>();

const schemaFor = (event: string) =>
  z.object({
    continue: flag,
    suppressOutput: flag,
    stopReason: text,
    systemMessage: text,
    decision: z.enum(['approve', 'block']).optional(),
    reason: text,
    hookSpecificOutput: z.object({ hookEventName: z.literal(event), ...RULES[event]?.specific }).optional(),
  });

function faultIn(event: string, answer: JsonObject): Fault | undefined {
  if (!RULES[event]?.specific && answer.hookSpecificOutput !== undefined)
    return { message: `${event} takes no hookSpecificOutput`, fix: 'Remove hookSpecificOutput.' };
  return schemaFault(schemas.getOrInsertComputed(event, schemaFor), answer);
}

function misplacedIn(event: string, answer: JsonObject): Fault | undefined {
  const name = ['permissionDecision', 'additionalContext', 'updatedInput'].find(
    (key) => key in answer && key in (RULES[event]?.specific ?? {}) && !asObject(answer.hookSpecificOutput)?.[key],
  );
  if (!name) return;
  return {
    message: `${name} counts only inside hookSpecificOutput`,
    fix: `Answer {"hookSpecificOutput": {"hookEventName": "${event}", "${name}": …}}.`,
  };
}

function decisionIn(event: string, answer: JsonObject): Effect {
  const rules = RULES[event] ?? {};
  const given = asObject(answer.hookSpecificOutput) ?? {};
  const own = (name: string) => (name in (rules.specific ?? {}) ? given[name] : undefined);
  const decision = own('permissionDecision') ?? asObject(own('decision'))?.behavior;
  if (decision === 'deny') return asObject(own('decision'))?.interrupt === true ? 'block_and_halt' : 'block';
  if (decision === 'allow' || decision === 'ask' || decision === 'defer') return decision;
  if (answer.decision === 'block' && rules.block) return rules.block;
  if (answer.decision === 'approve' && event === 'PreToolUse') return 'allow';
  if (own('action')) return own('action') === 'accept' ? 'allow' : 'block';
  if (['updatedInput', 'updatedToolOutput', 'displayContent', 'worktreePath'].some(own)) return 'rewrite';
  // The summariser is given whatever a PreCompact hook prints, even `{}`.
  return own('additionalContext') || event === 'PreCompact' ? 'context' : 'none';
}

function effectOf(event: string, answer: JsonObject): Effect {
  const effect = decisionIn(event, answer);
  if (answer.continue !== false) return effect;
  if (event !== 'PreToolUse') return 'halt';
  return effect === 'block' ? 'block_and_halt' : 'run_then_halt';
}

function verdictOn(event: string, result: HookResult): Verdict {
  const rules = RULES[event] ?? {};
  if (result.exitCode === null) return { effect: 'none', rejected: exitFault(result) };
  if (result.exitCode === 2 && rules.block) return { effect: rules.block };
  const answer = parseAnswer(result.stdout);
  if (answer) {
    const rejected = faultIn(event, answer);
    if (rejected) return { effect: 'none', rejected };
    return { effect: effectOf(event, answer), ignored: misplacedIn(event, answer) };
  }
  if (result.exitCode === 2)
    return { effect: 'none', rejected: { message: `exit code 2 blocks nothing on ${event}`, fix: 'Exit with 0.' } };
  if (result.exitCode !== 0) return { effect: 'none', rejected: exitFault(result) };
  return { effect: (result.stdout.trim() && rules.text) || 'none', ignored: brokenJsonFault(result.stdout) };
}

export function claudeCodeVerdict(event: string, result: HookResult): Verdict {
  const verdict = verdictOn(event, result);
  if (event !== 'WorktreeCreate' || verdict.effect !== 'none') return verdict;
  const noPath = { message: 'the hook named no worktree', fix: 'Create the worktree and print its path.' };
  return { effect: 'block', rejected: verdict.rejected ?? noPath };
}
