import type { Payload } from '../clients/catalogues.ts';
import { decisionFormats } from '../clients/decisions.ts';
import type { SessionClient } from '../model/client.ts';
import { asText } from '../model/json.ts';
import { type Call, fingerprintOf, readCall } from './read-call.ts';
import { wordSet } from './shell/options.ts';

const WAITING_PROGRAMS = wordSet('sleep wait watch jobs ps pgrep');
const WAITING_COMMANDS = /^(gh (run|pr checks)|(docker|kubectl) (ps|logs|get|rollout))\b/;
const JOB_OUTPUT = /\.(log|out|output)$/;

/** Looking at other work until it changes gives the same result many times, and is no loop. */
function isPolling(client: SessionClient, call: Call): boolean {
  if (decisionFormats[client].pollingTool.test(call.tool ?? '')) return true;
  const { invocations, files } = readCall(client, call, undefined, { HOME: '/' });
  const writes = new Set(files.filter(({ access }) => access === 'write').map(({ path }) => path));
  return (
    files.some(({ path }) => JOB_OUTPUT.test(path) && !writes.has(path)) ||
    invocations.some(({ program, operands }) =>
      // `tail` at the end of a pipe only shortens the output.
      program === 'tail'
        ? operands.length > 0
        : WAITING_PROGRAMS.has(program) || WAITING_COMMANDS.test([program, ...operands].join(' ')),
    )
  );
}

/** One thread's run of equal calls with equal results. */
export class Repeats {
  private last = '';
  private count = 0;
  /** The call that has started and not ended. A denied call never ends, nor does a failed patch in Codex. */
  private open: string | undefined;

  /** Returns how many times in a row the thread has now had this call and result; 0 while it polls. */
  add(client: SessionClient, payload: Payload): number {
    const call = { tool: asText(payload.tool_name), input: payload.tool_input };
    const fingerprint = fingerprintOf(client, call);
    const isStart = payload.hook_event_name === 'PreToolUse';
    const wasOpen = this.open === fingerprint;
    this.open = isStart ? fingerprint : undefined;
    if (isStart && !wasOpen) {
      if (!this.last.startsWith(fingerprint)) this.count = 0;
      return 0;
    }
    const current = fingerprint + (isStart ? '' : Bun.hash(JSON.stringify([payload.tool_response, payload.error])));
    this.count = current === this.last ? this.count + 1 : 1;
    this.last = current;
    return this.count > 1 && isPolling(client, call) ? 0 : this.count;
  }
}
