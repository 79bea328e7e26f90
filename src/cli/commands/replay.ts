import { type Command, InvalidArgumentError, Option } from 'commander';
import { catalogues } from '../../clients/catalogues.ts';
import type { RecordedPayload } from '../../contract/recorded-payloads.ts';
import type { Replayed } from '../../contract/replay-hook.ts';
import { samplePayloads } from '../../contract/sample-payloads.ts';
import { CLIENT_NAMES, type ClientName } from '../../model/client.ts';
import { Problem } from '../../model/problem.ts';
import { connect } from '../daemon-client.ts';
import { eventOption } from '../event-option.ts';
import { limitOption } from '../options.ts';
import { hookClientOption, userRedactor } from '../sightings.ts';
import { examples, oneLine, print, printable, printJson, styled } from '../terminal.ts';

interface Options {
  event: string;
  client?: ClientName;
  file?: string;
  samples?: boolean;
  limit: number;
  timeout?: number;
  onFailure: string;
  async?: boolean;
  json?: boolean;
}

const RECORDED = `query ($event: String!, $client: String, $limit: Int) {
  recordedPayloads(event: $event, client: $client, limit: $limit) { client source payload } }`;
const MAX_TIMEOUT_SECONDS = 3600;
const MAX_SHOWN_CHARACTERS = 2000;

async function logged(file: string, { event, client, limit }: Options): Promise<RecordedPayload[]> {
  const { readHookLog } = await import('../../record/hook-log.ts');
  const found: RecordedPayload[] = [];
  for await (const chunk of readHookLog(file, client)) {
    for (const hook of chunk) {
      if ('problem' in hook || hook.event !== event) continue;
      found.push({ client: hook.client, source: `line ${hook.line.number}`, payload: JSON.stringify(hook.payload) });
      if (found.length > limit) found.shift();
    }
  }
  if (found.length === 0) throw new Problem('not_found', `${file} has no ${event} payload.`);
  return found;
}

async function payloadsFor(options: Options, sender: ClientName): Promise<RecordedPayload[]> {
  const { event, client, limit, file, samples } = options;
  if (file !== undefined) return logged(file, options);
  const recorded = samples
    ? []
    : (await (await connect()).query<{ recordedPayloads: RecordedPayload[] }>(RECORDED, { event, client, limit }))
        .recordedPayloads;
  if (recorded.length > 0) return recorded.reverse();
  return samplePayloads(sender, event, process.cwd())
    .slice(0, limit)
    .map((payload, index) => ({ client: sender, source: `sample ${index + 1}`, payload: JSON.stringify(payload) }));
}

function text(run: RecordedPayload & Replayed): string {
  const { tool_name, tool_input, prompt, source, stop_hook_active } = JSON.parse(run.payload);
  const subject = [
    tool_name,
    tool_input && JSON.stringify(tool_input),
    prompt,
    source,
    stop_hook_active && 'stop_hook_active',
  ]
    .filter(Boolean)
    .join(' ');
  const shown = (output: string) =>
    output.length > MAX_SHOWN_CHARACTERS ? `${output.slice(0, MAX_SHOWN_CHARACTERS)}… (cut)` : output;
  const fault = run.rejected ?? run.ignored;
  const rows = {
    exit: `${run.timedOut ? 'timed out' : (run.exitCode ?? 'killed')} after ${run.durationMs} ms`,
    stdout: printable(shown(run.stdout.trim())),
    stderr: printable(shown(run.stderr.trim())),
    verdict: styled(fault ? 'red' : 'green', oneLine(run.verdict)),
    fix: oneLine(fault?.fix ?? ''),
  };
  const lines = Object.entries(rows).flatMap(([name, value]) =>
    value ? `  ${name.padEnd(8)} ${value.replaceAll('\n', `\n${' '.repeat(11)}`)}` : [],
  );
  return [`${styled('bold', run.source)} ${oneLine(subject).slice(0, 100)}`.trimEnd(), ...lines].join('\n');
}

function seconds(given: string): number {
  if (Number(given) > 0 && Number(given) <= MAX_TIMEOUT_SECONDS) return Number(given);
  throw new InvalidArgumentError(`It must be a number of seconds up to ${MAX_TIMEOUT_SECONDS}.`);
}

export default (command: Command) =>
  command
    .description('Run a hook on recorded or sample payloads, and show what the client would do')
    .usage('--event <name> [options] -- <command...>')
    .argument('<command...>', 'a program and its arguments, or one word of shell text')
    .addOption(eventOption('the event whose payloads to send').makeOptionMandatory())
    .addOption(hookClientOption())
    .addOption(new Option('--samples', 'use built-in samples, as it does when nothing is recorded').conflicts('file'))
    .option('--file <log>', 'take the payloads from a JSON Lines log')
    .addOption(limitOption(5))
    .option(
      '--timeout <seconds>',
      "the handler's timeout (default: 10, or the client's own if that is shorter)",
      seconds,
    )
    .addOption(
      new Option('--on-failure <action>', "the handler's onFailure").choices(['continue', 'block']).default('continue'),
    )
    .option('--async', 'the handler has "async": true')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'hookline replay --event PreToolUse -- python3 guard.py',
        "hookline replay --event Stop --client codex -- 'jq .cwd >> log'",
      ),
    )
    .action(async (words: string[], options: Options) => {
      const { event, client, json } = options;
      const sender = (client ? [client] : CLIENT_NAMES).find((name) => event in catalogues[name].events);
      if (!sender) return command.error(`error: ${client} has no event ${event}`);
      const { replayHook } = await import('../../contract/replay-hook.ts');
      const { HOOKLINE_CWD, ...env } = process.env;
      const handler = {
        timeout: options.timeout,
        blocksOnFailure: options.onFailure === 'block',
        isAsync: options.async === true,
      };
      const hook = { command: words, event, cwd: process.cwd(), env, ...handler };
      const redactor = await userRedactor();
      const runs = [];
      for (const recorded of await payloadsFor(options, sender)) {
        const result = await replayHook(hook, recorded.client, recorded.payload);
        // A log is not redacted, and neither is what a hook repeats of it.
        const run: RecordedPayload & Replayed = {
          ...recorded,
          ...result,
          payload: redactor.json(recorded.payload),
          stdout: redactor.text(result.stdout),
          stderr: redactor.text(result.stderr),
        };
        if (run.rejected || run.ignored) process.exitCode = 1;
        if (json) runs.push({ ...run, payload: JSON.parse(run.payload) });
        else await print(text(run));
      }
      if (json) await printJson({ event, runs });
    });
