// Codex is strict: one field that it does not know fails the hook, and a failed hook blocks nothing.
import { z } from 'zod';
import { asObject, asText, type JsonObject } from '../../model/json.ts';
import type { Effect, Fault, HookResult, Verdict } from '../../model/verdict.ts';
import { brokenJsonFault, exitFault, isComputed, parseAnswer, schemaFault } from '../answer-checks.ts';
import { codexCatalogue } from './catalogue.ts';

const text = z.string().nullish();
const context = { additionalContext: text };
const blocking = { decision: z.literal('block').nullish(), reason: text };
const unsuppressed = { suppressOutput: z.literal(false).optional() };
const unstoppable = { ...unsuppressed, continue: z.literal(true).optional() };

interface EventRules {
  /** What exit code 2 with a reason, and `decision: "block"`, do. */
  block?: Effect;
  /** What `continue: false` does. */
  halt?: Effect;
  text?: 'context' | 'error';
  top?: z.ZodRawShape;
  specific?: z.ZodRawShape;
}

const stop: EventRules = { block: 'keep_going', halt: 'halt', text: 'error', top: blocking };

/** The answers to other events are not read. */
const RULES: Record<string, EventRules> = {
  PreToolUse: {
    block: 'block',
    top: { ...blocking, ...unstoppable },
    specific: {
      ...context,
      permissionDecision: z.enum(['deny', 'allow']).nullish(),
      permissionDecisionReason: text,
      updatedInput: z.unknown().optional(),
    },
  },
  PermissionRequest: {
    block: 'block',
    top: unstoppable,
    specific: {
      decision: z
        .strictObject({ behavior: z.enum(['allow', 'deny']), message: text, interrupt: z.literal(false).optional() })
        .nullish(),
    },
  },
  PostToolUse: { block: 'feedback', halt: 'feedback', top: { ...blocking, ...unsuppressed }, specific: context },
  UserPromptSubmit: { block: 'block', halt: 'block', text: 'context', top: blocking, specific: context },
  SessionStart: { halt: 'halt', text: 'context', specific: context },
  SubagentStart: { text: 'context', specific: context },
  PreCompact: { halt: 'halt' },
  PostCompact: { halt: 'halt' },
  Stop: stop,
  SubagentStop: stop,
} satisfies Partial<Record<keyof typeof codexCatalogue.events, EventRules>>;

const schemas = new Map<string, z.ZodType>();

function schemaFor(event: string) {
  const { top, specific } = RULES[event] ?? {};
  // It must name an event, but any will do.
  const namesEvent = (name: unknown) => Object.hasOwn(codexCatalogue.events, String(name));
  const hookEventName = z.preprocess((name) => (namesEvent(name) ? event : name), z.literal(event));
  return z.strictObject({
    continue: z.boolean().optional(),
    suppressOutput: z.boolean().optional(),
    systemMessage: text,
    ...(top?.continue ? {} : { stopReason: text }),
    ...top,
    ...(specific ? { hookSpecificOutput: z.strictObject({ hookEventName, ...specific }).nullish() } : {}),
  });
}

function faultIn(event: string, rules: EventRules, answer: JsonObject): Fault | undefined {
  if (rules.top?.continue && answer.continue === false)
    return { message: `${event} does not support continue: false`, fix: 'Remove continue and stopReason.' };
  return schemaFault(schemas.getOrInsertComputed(event, schemaFor), answer) ?? incompleteIn(answer);
}

function incompleteIn(answer: JsonObject): Fault | undefined {
  const { permissionDecision, permissionDecisionReason, updatedInput } = asObject(answer.hookSpecificOutput) ?? {};
  if (answer.decision === 'block' && !asText(answer.reason)?.trim())
    return { message: 'a block needs a reason', fix: 'Add reason.' };
  if (permissionDecision === 'deny' && !asText(permissionDecisionReason)?.trim())
    return { message: 'a denial needs a reason', fix: 'Add permissionDecisionReason.' };
  if (permissionDecision === 'allow' && !updatedInput)
    return { message: '"allow" counts only with updatedInput', fix: 'To let the call through, print nothing.' };
  if (updatedInput && permissionDecision !== 'allow' && !isComputed(permissionDecision))
    return { message: 'updatedInput counts only with "allow"', fix: 'Set permissionDecision to "allow".' };
}

function effectOf(rules: EventRules, answer: JsonObject): Effect {
  const given = asObject(answer.hookSpecificOutput) ?? {};
  const behavior = asObject(given.decision)?.behavior;
  if (answer.continue === false && rules.halt) return rules.halt;
  if (answer.decision === 'block' || given.permissionDecision === 'deny' || behavior === 'deny')
    return rules.block ?? 'none';
  if (behavior === 'allow') return 'allow';
  if (given.updatedInput) return 'rewrite';
  return given.additionalContext ? 'context' : 'none';
}

export function codexVerdict(event: string, result: HookResult): Verdict {
  const rules = RULES[event];
  const failed = (rejected: Fault): Verdict => ({ effect: 'none', rejected });
  if (result.exitCode === 2 && rules?.block) {
    if (result.stderr.trim()) return { effect: rules.block };
    return failed({ message: 'exit code 2 needs a reason on stderr', fix: 'Print the reason to stderr.' });
  }
  if (result.exitCode !== 0) return failed(exitFault(result));
  if (!rules || !result.stdout.trim()) return { effect: 'none' };
  const answer = parseAnswer(result.stdout);
  if (answer) {
    const rejected = faultIn(event, rules, answer);
    return rejected ? failed(rejected) : { effect: effectOf(rules, answer) };
  }
  if (rules.text === 'error' || /^\s*[{[]/.test(result.stdout))
    return failed({
      message: 'the output is not one valid JSON object',
      fix: 'Print JSON or nothing, and all else to stderr.',
    });
  return { effect: rules.text ?? 'none', ignored: brokenJsonFault(result.stdout) };
}
