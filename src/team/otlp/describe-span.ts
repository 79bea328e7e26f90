/** Rows as spans of the OpenTelemetry GenAI conventions. docs/telemetry.md lists the attributes. */
import type { Attributes } from '@opentelemetry/api';
import { providers } from '../../clients/providers.ts';
import { printed } from '../../model/json.ts';
import type { Scope } from '../../query/access.ts';
import { inputsOf, outputsOf } from '../../query/calls.ts';
import { contentOfLines } from '../../query/chat.ts';
import { readable } from '../../query/parts.ts';
import { runsOf } from '../../query/runs.ts';
import type { Session } from '../../query/sessions.ts';
import type { QueuedSpan } from './span-queue.ts';

export interface SpanDescription {
  kind: QueuedSpan['kind'];
  key: number;
  /** The run that it is part of. */
  runKey: number | null;
  name: string;
  start: number;
  end: number;
  error?: string;
  attributes: Attributes;
}
type Describe = (scope: Scope, session: Session, keys: number[][], withContent: boolean) => Promise<SpanDescription[]>;

const MAX_CONTENT_CHARACTERS = 16_384;
const MAX_MESSAGES_PER_RUN = 50;
const FAILURES = new Set(['failed', 'denied', 'refused', 'interrupted']);

const cut = (text: string | undefined) =>
  text && text.length > MAX_CONTENT_CHARACTERS
    ? `${text.slice(0, MAX_CONTENT_CHARACTERS).toWellFormed()}… [cut]`
    : text;
const errorIn = (outcome: string) => (FAILURES.has(outcome) ? outcome : undefined);

async function messagesOfRun(scope: Scope, session: number, key: number): Promise<Attributes> {
  const lines = await scope.store.db
    .selectFrom('messages')
    .selectAll()
    .where('session', '=', session)
    .where('run_key', '=', key)
    .where('text_key', 'is not', null)
    .where('agent', 'is', null)
    .orderBy('at')
    .limit(MAX_MESSAGES_PER_RUN)
    .execute();
  const texts = await contentOfLines(scope, lines);
  const messages = (wanted: string, more?: object) =>
    JSON.stringify(
      lines.flatMap(({ role }, index) =>
        role === wanted ? [{ role, parts: [{ type: 'text', content: cut(readable(texts[index])) }], ...more }] : [],
      ),
    );
  return {
    'gen_ai.input.messages': messages('user'),
    'gen_ai.output.messages': messages('assistant', { finish_reason: 'stop' }),
  };
}

const describeRuns: Describe = async (scope, { row, details }, keys, withContent) =>
  Promise.all(
    (await scope.store.find('runs', ['session', 'key'], keys)).map(
      async ({ key, id, started_at, ended_at, outcome }) => ({
        kind: 'run' as const,
        key,
        runKey: key,
        name: `invoke_agent ${row.client}`,
        start: started_at,
        end: ended_at ?? started_at,
        error: errorIn(outcome),
        attributes: {
          'gen_ai.operation.name': 'invoke_agent',
          'gen_ai.provider.name': providers[row.client],
          'gen_ai.agent.name': row.client,
          'gen_ai.request.model': details.model?.[1],
          'hookline.run.id': id,
          'hookline.outcome': outcome,
          ...(withContent && (await messagesOfRun(scope, row.sid, key))),
        },
      }),
    ),
  );

const describeCalls: Describe = async (scope, _, keys, withContent) => {
  const calls = (await scope.store.find('calls', ['session', 'key'], keys)).filter((call) => call.counted && call.name);
  const [inputs = [], outputs = []] = withContent
    ? await Promise.all([inputsOf(scope, calls), outputsOf(scope, calls)])
    : [];
  const textOf = (part: (typeof inputs)[number]) =>
    part === undefined || part instanceof Error ? undefined : cut(printed(part));
  return calls.map((call, index) => ({
    kind: 'call' as const,
    key: call.key,
    runKey: call.run_key,
    name: `execute_tool ${call.name}`,
    start: call.at,
    end: call.at + (call.duration_ms ?? 0),
    error: errorIn(call.outcome),
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name ?? undefined,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.agent.id': call.agent ?? undefined,
      'gen_ai.tool.call.arguments': textOf(inputs[index]),
      'gen_ai.tool.call.result': textOf(outputs[index]),
      'process.exit.code': call.exit_code ?? undefined,
      'hookline.outcome': call.outcome,
    },
  }));
};

/** Neither client records when a request began, so its span has no length. */
const describeResponses: Describe = async ({ store }, { row }, keys) =>
  (await store.find('responses', ['session', 'key'], keys))
    .filter((response) => response.counted)
    .map(({ key, run_key, model, at, agent, input, output, cache_read, cache_write_5m, cache_write_1h }) => ({
      kind: 'response' as const,
      key,
      runKey: run_key,
      name: `chat ${model}`,
      start: at,
      end: at,
      attributes: {
        'gen_ai.operation.name': 'chat',
        'gen_ai.provider.name': providers[row.client],
        'gen_ai.request.model': model,
        'gen_ai.response.model': model,
        'gen_ai.agent.id': agent ?? undefined,
        // By the conventions, unlike everywhere else in Hookline, input includes cached tokens.
        'gen_ai.usage.input_tokens': input + cache_read + cache_write_5m + cache_write_1h,
        'gen_ai.usage.output_tokens': output,
        'gen_ai.usage.cache_read.input_tokens': cache_read,
        'gen_ai.usage.cache_creation.input_tokens': cache_write_5m + cache_write_1h,
      },
    }));

const DESCRIBERS = { run: describeRuns, call: describeCalls, response: describeResponses };

/** `spans` are of one session. One that a fork only repeats is left out. */
export async function describeSpans(scope: Scope, session: Session, spans: QueuedSpan[], withContent: boolean) {
  const described = [...Map.groupBy(spans, ({ kind }) => kind)].map(([kind, group]) =>
    DESCRIBERS[kind](
      scope,
      session,
      group.map((span) => [span.session, span.key]),
      withContent,
    ),
  );
  const all = (await Promise.all(described)).flat();
  const [runs] = all.some(({ runKey }) => runKey === null) ? await runsOf(scope, [session]) : [];
  return all.map((span) => ({
    ...span,
    runKey: span.runKey ?? runs?.of({ run_key: null, at: span.start })?.key ?? null,
  }));
}
