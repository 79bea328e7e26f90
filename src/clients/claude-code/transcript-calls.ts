// Tool calls in a Claude Code transcript, and the subagents that they start.
import { basename } from 'node:path';
import type { CallFact, Fact } from '../../model/fact.ts';
import { asObject, asText, type JsonObject } from '../../model/json.ts';
import type { ContentBlock } from '../../model/transcript.ts';
import { asId } from '../transcript-reading.ts';
import { claudeCodeTools as tools } from './tools.ts';
import { INTERRUPTION, tagIn } from './transcript-content.ts';

type Result = Extract<ContentBlock, { type: 'tool_result' }>;
type Place = Pick<CallFact, 'agentId' | 'runId' | 'copied'>;

/** How clients worded a refusal before they marked it with `toolDenialKind`. */
const DENIAL = /^(The user doesn't want to|Permission (to use|for this)|Claude requested permissions|PreToolUse:)/;

function outcomeOf(line: JsonObject, { content, isError }: Result): CallFact['outcome'] {
  if (line.toolCallEnded === 'stopped_during_run' || asObject(line.toolUseResult)?.interrupted === true)
    return 'interrupted';
  if (!isError) return 'succeeded';
  if (content.startsWith(INTERRUPTION)) return 'interrupted';
  return line.toolDenialKind || DENIAL.test(content) ? 'denied' : 'failed';
}

function resultFact(line: JsonObject, result: Result, place: Place): CallFact {
  const outcome = outcomeOf(line, result);
  const exitCode = result.isError ? /^Exit code (\d{1,9})\b/.exec(result.content)?.[1] : undefined;
  const outputFile = tools.outputFileOf(result.content);
  return {
    kind: 'call',
    callId: result.toolUseId,
    ...place,
    outcome,
    exitCode: exitCode ? Number(exitCode) : undefined,
    output: outputFile ? 'summary' : 'result',
    outputFile: outputFile && basename(outputFile),
    // An invalid call is answered before any hook is asked.
    hookless: (result.isError && result.content.startsWith('<tool_use_error>')) || undefined,
  };
}

export const agentEnded = (agentId: string): Fact => ({ kind: 'state', agentId, state: 'ended', reason: 'finished' });

function startedAgent(line: JsonObject, callId: string, parentAgentId: string | undefined): Fact[] {
  const result = asObject(line.toolUseResult);
  const agentId = asId(result?.agentId);
  if (!result || !agentId) return [];
  const [type, description] = [asText(result.agentType), asText(result.description)];
  const agent: Fact = { kind: 'agent', agentId, type, description, parentAgentId, callId };
  return result.status === 'completed' ? [agent, agentEnded(agentId)] : [agent];
}

/** A background subagent's end is told to its parent as a prompt. A shell task's id has another first letter. */
export function notifiedEnd(prompt: string): Fact[] {
  const taskId = asId(tagIn(prompt, 'task-id'));
  return taskId?.startsWith('a') && tagIn(prompt, 'summary')?.startsWith('Agent') ? [agentEnded(taskId)] : [];
}

export function callFacts(
  line: JsonObject,
  blocks: ContentBlock[],
  place: Place,
  at: number,
  responseId?: string,
): Fact[] {
  return blocks.flatMap((block): Fact[] => {
    if (block.type === 'tool_result')
      return [
        resultFact(line, block, place),
        ...(place.copied ? [] : startedAgent(line, block.toolUseId, place.agentId)),
      ];
    if (block.type !== 'tool_use') return [];
    const { id: callId, name, input } = block;
    const [files, skill] = [tools.filesOf(name, input, asText(line.cwd)), tools.skillOf(name, input)];
    return [{ kind: 'call', callId, ...place, name, startedAt: at, hasInput: true, files, skill, responseId }];
  });
}
