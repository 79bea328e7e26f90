import { parseAnswer } from '../../clients/answer-checks.ts';
import { catalogues } from '../../clients/catalogues.ts';
import { verdicts } from '../../clients/verdicts.ts';
import { CLIENT_NAMES, type ClientName } from '../../model/client.ts';
import { COMPUTED, verdictWhenAsync } from '../../model/verdict.ts';
import { contractOf, describesLevelOf, type EventRules, meantField } from '../field-rules.ts';
import type { Finding } from './finding.ts';
import type { Output, Trace } from './trace.ts';
import { isKnown, type Read } from './value.ts';

/** An event that a hook is run for. */
export interface Target {
  client: ClientName;
  event: string;
  rules: EventRules;
  /** The client does not wait for the answer. */
  isAsync?: boolean;
}

export const ALL_TARGETS: Target[] = CLIENT_NAMES.flatMap((client) =>
  [...contractOf(catalogues[client])].map(([event, rules]) => ({ client, event, rules })),
);

/** Names that are a mistake wherever they are read. */
const ALWAYS_WRONG = new Set(
  ALL_TARGETS.flatMap(({ rules }) => [...rules.wrongNames.keys()]).filter(
    (name) => name.includes('_') && !ALL_TARGETS.some(({ rules }) => rules.fields.has(name)),
  ),
);

const carries = ({ rules }: Target, path: string): boolean => {
  const [top = path] = path.split(/[.[]/);
  return rules.fields.has(path) || (top !== path && rules.fields.has(top) && !describesLevelOf(rules, path));
};

function fieldFinding(trace: Trace, read: Read, targets: Target[], areCertain: boolean): Finding | undefined {
  const { path } = read;
  // A variable that is given the right name's value first, and a wrong name's later, has the latter as its fallback.
  const isServed = (target: Target, name: string) =>
    carries(target, name) || (read.replaces !== undefined && meantField(target.rules, name) === read.replaces);
  const lacking = targets.filter((target) => ![path, ...read.fallbacks].some((name) => isServed(target, name)));
  const [top = path] = path.split(/[.[]/);
  // A wrong parent is reported for itself.
  if (trace.written.has(top) || (top !== path && !targets.some((target) => carries(target, top)))) return;
  const readsInstead = (right: string | undefined) =>
    right === undefined || trace.reads.some((other) => other.path === right);
  const wrongFor =
    lacking.length === targets.length
      ? lacking
      : lacking.filter(({ rules }) => areCertain && !readsInstead(rules.wrongNames.get(path)));
  if (wrongFor.length === 0) return;

  const events = [...new Set(wrongFor.map(({ event }) => event))];
  const names = wrongFor.map(({ rules }) => meantField(rules, path));
  const meant =
    names.find((name) => name && wrongFor.some(({ rules }) => rules.fields.get(name)?.types === undefined)) ??
    names.find(Boolean);
  const known = [...new Set(wrongFor.flatMap(({ rules }) => [...rules.fields.keys()]))];
  return {
    ...read.place,
    rule: 'unknown-field',
    message:
      events.length > 3
        ? `no event carries ${path}`
        : `${events.join(' and ')} never ${events.length > 1 ? 'carry' : 'carries'} ${path}`,
    fix: meant
      ? `Read ${meant}.`
      : events.length > 3
        ? 'See `hookline types` for the fields that arrive.'
        : `Its fields are: ${known.join(', ')}.`,
  };
}

/** The output as the client would see it, or undefined where too little of it is known. */
function wholeOutput(stdout: string): string | undefined {
  const quoted = stdout.replaceAll(new RegExp(`(":\\s*)${COMPUTED}(?=\\s*[,}])`, 'g'), `$1"${COMPUTED}"`);
  const answer = [stdout, quoted].find(parseAnswer);
  if (answer) return answer;
  const isWhole = /^\s*\{[\s\S]*\}\s*$/.test(stdout) && isKnown(stdout);
  return isWhole || /^\s*$|^[^{}[\]"\uE000]*[\p{L}\p{N}][^{}"]*$/u.test(stdout) ? stdout : undefined;
}

function verdictOn(trace: Trace, { stdout, exitCode }: Output, { client, event, isAsync }: Target) {
  const judge = (code: number, stderr: string) => verdicts[client](event, { exitCode: code, stdout, stderr });
  const meant = stdout ? judge(0, '') : judge(exitCode, 'reason');
  if (isAsync) return { client, event, fault: verdictWhenAsync(meant).ignored, keepsGoing: false, isIgnored: true };
  const actual = judge(exitCode, trace.mayWriteErrors ? 'reason' : '');
  const fault =
    (stdout ? (meant.rejected ?? meant.ignored) : undefined) ?? (meant.effect === 'none' ? undefined : actual.rejected);
  return { client, event, fault, keepsGoing: actual.effect === 'keep_going', isIgnored: fault === meant.ignored };
}

function outputFindings(trace: Trace, output: Output, targets: Target[], areCertain: boolean): Finding[] {
  const stdout = wholeOutput(output.stdout);
  if (stdout === undefined) return [];
  const judged = targets.map((target) => verdictOn(trace, { ...output, stdout }, target));
  const holdsFor = <Each>(all: Each[], test: (each: Each) => unknown) =>
    areCertain || all.every(test) ? all.find(test) : undefined;
  const findings: Finding[] = [];

  const refusal = holdsFor(judged, ({ fault }) => fault);
  // Where the event is unknown, most would refuse any answer. The one that it was written for says why.
  const { fault, client, isIgnored } =
    (refusal && judged.find(({ event, fault }) => fault && stdout.includes(`"${event}"`))) ?? refusal ?? {};
  if (fault && client) {
    const message = `${catalogues[client].title} ${isIgnored ? 'ignores' : 'rejects'} this answer: ${fault.message}`;
    findings.push({ ...output.place, rule: 'rejected-answer', message, fix: fault.fix });
  }
  const looping = trace.checksStopFlag ? undefined : holdsFor(judged, ({ keepsGoing }) => keepsGoing);
  if (looping) {
    const message = `this blocks ${looping.event} without checking stop_hook_active, so the agent may never stop`;
    findings.push({
      ...output.place,
      rule: 'stop-loop',
      message,
      fix: 'Exit with 0 at once when stop_hook_active is true.',
    });
  }
  return findings;
}

/**
 * With `areRegistered`, the hook is known to run for each of the targets. Otherwise, and where the hook may tell them
 * apart unseen, only what is wrong for all of them is reported.
 */
export function judgeTrace(trace: Trace, targets: Target[], areRegistered: boolean): Finding[] {
  const reaching = ({ events }: Read | Output) => targets.filter(({ event }) => events.has(event));
  const namesClient = trace.scripts
    .values()
    .some((text) => CLIENT_NAMES.some((name) => text.toLowerCase().includes(name)));
  const areCertain =
    areRegistered && !trace.dispatches && !(namesClient && new Set(targets.map(({ client }) => client)).size > 1);
  const reads = trace.reads.length > 0 ? trace.reads : trace.guesses.filter(({ path }) => ALWAYS_WRONG.has(path));
  // A script does the same thing in many places, and each judgement looks at up to fifty events.
  const judged = new Map<string, Finding[]>();
  const once = (subject: Read | Output, judge: (reached: Target[]) => Finding[]) => {
    const { place, events, ...what } = subject;
    const key = JSON.stringify([what, ...events]);
    return judged.getOrInsertComputed(key, () => judge(reaching(subject))).map((finding) => ({ ...finding, ...place }));
  };
  return [
    ...trace.unrunnable.map(({ place, ...fault }): Finding => ({ ...place, rule: 'missing-script', ...fault })),
    ...reads.flatMap((read) => once(read, (reached) => [fieldFinding(trace, read, reached, areCertain) ?? []].flat())),
    ...trace.outputs.flatMap((output) => once(output, (reached) => outputFindings(trace, output, reached, areCertain))),
  ];
}
