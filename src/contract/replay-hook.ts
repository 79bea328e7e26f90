import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { catalogues } from '../clients/catalogues.ts';
import { hookPlaces } from '../clients/hook-files.ts';
import { verdicts } from '../clients/verdicts.ts';
import type { Environment } from '../home/home.ts';
import type { ClientName } from '../model/client.ts';
import { messageOf } from '../model/problem.ts';
import { EFFECTS, type HookResult, type Verdict, verdictWhenAsync } from '../model/verdict.ts';

const MAX_OUTPUT_BYTES = 1024 * 1024;
/** The clients would wait for minutes, which nobody wants of a trial. */
const USUAL_TIMEOUT_SECONDS = 10;
const CANNOT_RUN = 127;

export interface Hook {
  /** One word is shell text; several are a program and its arguments. */
  command: string[];
  event: string;
  cwd: string;
  env: Environment;
  /** As the handler's `timeout`, in seconds. */
  timeout?: number;
  /** As the handler's `onFailure: "block"`. */
  blocksOnFailure: boolean;
  /** As the handler's `async: true`. */
  isAsync: boolean;
}

export interface Replayed extends HookResult, Verdict {
  durationMs: number;
  timedOut: boolean;
  /** The hook printed more than was kept. */
  truncated: boolean;
  verdict: string;
}

function collect(stream: Readable) {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    if (bytes < MAX_OUTPUT_BYTES) chunks.push(chunk);
    bytes += chunk.length;
  });
  return {
    text: () => Buffer.concat(chunks).subarray(0, MAX_OUTPUT_BYTES).toString(),
    isCut: () => bytes > MAX_OUTPUT_BYTES,
  };
}

async function run({ command, event, cwd, env, timeout }: Hook, client: ClientName, payload: string) {
  const { shell, hookVariables, shortTimeouts } = hookPlaces[client];
  const { byDefault = USUAL_TIMEOUT_SECONDS, atMost = Infinity } = shortTimeouts[event] ?? {};
  const [program = '', ...args] = command.length === 1 ? [shell, '-c', ...command] : command;
  const started = performance.now();
  // A process group of its own, so that a timeout or Ctrl-C also ends what the hook started.
  const child = spawn(program, args, { cwd, env: { ...hookVariables(cwd), ...env }, detached: true });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  const endGroup = () => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  };
  const interrupt = (signal: string) => {
    endGroup();
    process.kill(process.pid, signal);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  // A hook need not read its input.
  child.stdin.on('error', () => {}).end(`${payload}\n`);

  const deadline = AbortSignal.timeout(Math.ceil(1000 * Math.min(timeout ?? byDefault, atMost)));
  let exitCode: number | null;
  let startFailure = '';
  try {
    [exitCode] = await once(child, 'close', { signal: deadline });
  } catch (error) {
    // A hook that has exited may have left a process behind that holds its output open.
    exitCode = deadline.aborted ? child.exitCode : CANNOT_RUN;
    if (!deadline.aborted) startFailure = messageOf(error);
    endGroup();
    for (const stream of child.stdio) stream?.destroy();
  }
  process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  return {
    exitCode,
    stdout: stdout.text(),
    stderr: startFailure || stderr.text(),
    durationMs: Math.round(performance.now() - started),
    timedOut: deadline.aborted && exitCode === null,
    truncated: stdout.isCut() || stderr.isCut(),
  };
}

function verdictOn({ event, blocksOnFailure, isAsync }: Hook, client: ClientName, result: HookResult): Verdict {
  const verdict = verdicts[client](event, result);
  if (isAsync) return verdictWhenAsync(verdict);
  if (!blocksOnFailure || !verdict.rejected) return verdict;
  return { ...verdict, effect: verdicts[client](event, { exitCode: 2, stdout: '', stderr: 'failed' }).effect };
}

/** Runs the hook on one payload, the way that this client would. */
export async function replayHook(hook: Hook, client: ClientName, payload: string): Promise<Replayed> {
  const result = await run(hook, client, payload);
  const verdict = verdictOn(hook, client, result);
  const { rejected, ignored, effect } = verdict;
  const fault = rejected ?? ignored;
  const cause = fault ? `${rejected ? 'counts the hook as failed' : 'ignores the answer'} (${fault.message}) and ` : '';
  const outcome =
    effect === 'none' && hook.event === 'PreToolUse'
      ? 'lets the call go on, subject to its own permission checks'
      : EFFECTS[effect];
  return { ...result, ...verdict, verdict: `${catalogues[client].title} ${cause}${outcome}.` };
}
