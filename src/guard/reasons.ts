/** Every denial in words. A denial alone does not make a model give up, so each says what to do next. */
import type { Answer, Gate, ReasonCode } from '../model/decision.ts';
import { type Control, resumeCommand, type StopCause } from './controls.ts';
import type { RuleSpec } from './rules/parse-rules.ts';
import { describeMistake, type RuleFile } from './rules/rulebook.ts';
import { SELF_PROTECTION } from './self-protection.ts';

export interface Denial {
  code: ReasonCode;
  sentence: string;
  /** The rule or the limit behind it. */
  rule?: string;
  endsTurn?: boolean;
}

const STOPS: Record<StopCause, string> = {
  person: 'The user stopped this agent in Hookline.',
  pause_expired: 'The user paused this agent in Hookline, and the pause has become a stop.',
  session_usd: "This session has reached Hookline's cost limit.",
  daily_usd: "Today's sessions have reached Hookline's daily cost limit, which holds until midnight.",
  repeated_call: 'This session made the same call with the same result too many times in a row.',
};
const NO_WAY_AROUND = 'Do not try to reach the same result another way.';

/** With no rule, it is the client that asks. */
export function askedBy(rule: string | undefined): string {
  if (rule === undefined) return "The client asks for the user's permission.";
  return rule === SELF_PROTECTION
    ? "This call would change Hookline's restraints or reach its credentials, so it needs the user's approval."
    : `Hookline's rule "${rule}" needs the user's approval for this call.`;
}

export const denials = {
  stop(control: Control, gate: Gate): Denial {
    const isLimit = control.cause !== 'person' && control.cause !== 'pause_expired';
    const next =
      gate === 'prompt' ? 'To go on, run:' : 'Make no more tool calls, and end your turn now. The user can go on with:';
    return {
      code: isLimit ? 'limit_reached' : 'runtime_stopped',
      sentence: `${STOPS[control.cause]} ${next} ${resumeCommand(control)}`,
      rule: isLimit ? control.cause : undefined,
      endsTurn: true,
    };
  },
  rule: ({ name, message }: RuleSpec): Denial => ({
    code: 'rule_denied',
    sentence: `Hookline's rule "${name}" forbids this call. ${message ?? `${NO_WAY_AROUND} If it is needed, tell the user.`}`,
    rule: name,
  }),
  refused: (rule: string | undefined, words: string | undefined): Denial => ({
    code: 'approval_denied',
    sentence: `The user denied this call. ${words ? `They say: ${words}` : NO_WAY_AROUND}`,
    rule,
  }),
  unanswered: (rule: string | undefined): Denial => ({
    code: 'approval_timeout',
    sentence: `${askedBy(rule)} No answer came in time. ${NO_WAY_AROUND} Tell the user what you need.`,
    rule,
  }),
  untilApproved: (rule: string | undefined, requestId: string | undefined): Denial => ({
    code: 'approval_denied',
    sentence: `${askedBy(rule)} ${NO_WAY_AROUND} Tell the user, who can run it themselves${
      requestId ? `, or let you make the same call again with: hookline approve ${requestId}` : '.'
    }`,
    rule,
  }),
  unusableRules: ({ path, mistakes }: RuleFile): Denial => ({
    code: 'authorization_unavailable',
    sentence: `Hookline cannot read its rules (${mistakes[0] && describeMistake(path, mistakes[0])}). End your turn, and tell the user to correct or remove that file.`,
  }),
  unreadableCommand: ({ name }: RuleSpec): Denial => ({
    code: 'authorization_unavailable',
    sentence:
      "This command is too long or too deeply nested to check against Hookline's rules. Split it into simpler ones.",
    rule: name,
  }),
  unreadableCall: (): Denial => ({
    code: 'authorization_unavailable',
    sentence:
      'Hookline could not check this call against its rules. Try a simpler input, or tell the user to run: hookline doctor',
  }),
  unreadableState: (): Denial => ({
    code: 'authorization_unavailable',
    sentence: 'Hookline cannot tell whether this call is stopped. End your turn, and tell the user to run: hookline up',
  }),
};

export const answerOf = ({ code, sentence, endsTurn }: Denial): Answer => ({
  kind: 'deny',
  reason: `${code}: ${sentence}`,
  endsTurn,
});
