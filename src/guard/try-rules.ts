import type { Scope } from '../query/access.ts';
import { summaryOfCall } from '../query/call-summary.ts';
import { listSessions, type Session } from '../query/sessions.ts';
import { projectIn } from '../store/session-details.ts';
import { readCall } from './read-call.ts';
import { callsOf } from './recorded-calls.ts';
import { compileRule, type Rule } from './rules/compile-rule.ts';
import { parseRules, type RuleMistake } from './rules/parse-rules.ts';

const SESSIONS_PER_PAGE = 200;

export interface RuleMatch {
  rule: Rule;
  session: Session;
  tool: string;
  callId: string;
  at: number;
  summary: string;
}

export interface RuleTrial {
  mistakes: RuleMistake[];
  callsChecked: number;
  isComplete: boolean;
  counts: { rule: Rule; count: number }[];
  matches: RuleMatch[];
}

/** What a rule text would have caught, in the most recently active sessions first. It sees calls as recorded: redacted. */
export async function tryRules(
  scope: Scope,
  text: string,
  options: { limit: number; maxCalls: number; userHome: string },
): Promise<RuleTrial> {
  const { rules, mistakes } = parseRules(text);
  const counts = rules.map((spec) => ({ rule: compileRule(spec, options.userHome), count: 0 }));
  const trial: RuleTrial = { mistakes, callsChecked: 0, isComplete: true, counts, matches: [] };
  const seen = new Set<number>();
  for (let offset = 0; counts.length > 0; offset += SESSIONS_PER_PAGE) {
    const sessions = await listSessions(scope, {}, { limit: SESSIONS_PER_PAGE, offset });
    if (sessions.length === 0) break;
    for (const session of sessions.filter(({ row }) => seen.size < seen.add(row.sid).size)) {
      const { client } = session.row;
      for await (const call of callsOf(scope, session)) {
        if (trial.callsChecked >= options.maxCalls) return { ...trial, isComplete: false };
        trial.callsChecked++;
        const reading = readCall(client, call, projectIn(session.details), { HOME: options.userHome });
        for (const tally of counts.filter(({ rule }) => rule.matches(reading))) {
          tally.count++;
          if (trial.matches.length >= options.limit) continue;
          const { tool, callId, at } = call;
          trial.matches.push({
            rule: tally.rule,
            session,
            tool,
            callId,
            at,
            summary: summaryOfCall(client, tool, call.input),
          });
        }
      }
    }
  }
  return trial;
}
