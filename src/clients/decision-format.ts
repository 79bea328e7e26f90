import type { Answer, Gate, Question } from '../model/decision.ts';
import type { Origin } from '../model/item.ts';
import { asText, type JsonObject } from '../model/json.ts';

/** What the guard must know of a client: what its hooks ask, which answers it obeys, and how else to reach it. */
export interface DecisionFormat {
  /** Undefined for an event that waits for no decision. */
  questionOf(payload: JsonObject, origin: Origin): Question | undefined;
  /** The hook's output, or undefined where the client must be told nothing. */
  outputOf(question: Question, answer: Answer): JsonObject | undefined;
  /** The names that other clients have for the same tool. */
  otherNames: ReadonlyMap<string, string[]>;
  /** Tools whose purpose is to wait for other work. */
  pollingTool: RegExp;
  /** The files in the client's folder that hold hooks, or can switch them off. */
  hookFiles: string[];
  /** A project's settings file, and the text that switches hooks off there. */
  offSwitch: { file: RegExp; text: RegExp };
  /** What a stop cannot reach in this client. */
  beyondHooks: string;
  /** For a client that goes on after a denial: the means to end its turn. */
  halting?: {
    /** Resolves to whether a turn was interrupted. */
    interrupt(folder: string, threadIds: string[]): Promise<boolean>;
    /** Whether a process with these arguments runs one headless session, and ends it on SIGINT. */
    isSingleRun(argv: string[]): boolean;
  };
}

export function questionIn(payload: JsonObject, gates: ReadonlyMap<unknown, Gate>): Question | undefined {
  const gate = gates.get(payload.hook_event_name);
  if (!gate) return undefined;
  return {
    gate,
    eventName: String(payload.hook_event_name),
    sessionId: asText(payload.session_id) ?? '',
    agentId: asText(payload.agent_id),
    runId: asText(payload.prompt_id) ?? asText(payload.turn_id),
    callId: asText(payload.tool_use_id),
    tool: asText(payload.tool_name),
    input: payload.tool_input,
    cwd: asText(payload.cwd),
  };
}

/** The outputs that both clients read alike. Codex runs the call if it finds one field more. */
export function commonOutputOf({ gate, eventName }: Question, answer: Answer): JsonObject | undefined {
  const specific = (fields: JsonObject) => ({ hookSpecificOutput: { hookEventName: eventName, ...fields } });
  if (answer.kind === 'tell') return specific({ additionalContext: answer.words });
  if (gate === 'prompt') return answer.kind === 'deny' ? { decision: 'block', reason: answer.reason } : undefined;
  if (gate === 'permission') {
    if (answer.kind === 'ask') return undefined;
    return specific({
      decision: answer.kind === 'allow' ? { behavior: 'allow' } : { behavior: 'deny', message: answer.reason },
    });
  }
  const permissionDecisionReason = answer.kind === 'allow' ? 'Approved in Hookline.' : answer.reason;
  return specific({ permissionDecision: answer.kind, permissionDecisionReason });
}
