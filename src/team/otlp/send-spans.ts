import { type Attributes, type HrTime, SpanKind, SpanStatusCode, TraceFlags } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import type { ReadableSpan } from '@opentelemetry/sdk-trace';
import manifest from '../../../package.json';
import type { Config } from '../../home/config.ts';
import { type Session, sessionsBySid } from '../../query/sessions.ts';
import { userNames } from '../../query/users.ts';
import { projectIn } from '../../store/session-details.ts';
import { LOCAL_OWNER, type Store } from '../../store/store.ts';
import { describeSpans, type SpanDescription } from './describe-span.ts';
import type { QueuedSpan } from './span-queue.ts';

const EXPORT_WITHIN_MS = 10_000;
const resource = resourceFromAttributes({ 'service.name': 'hookline', 'service.version': manifest.version });
const instrumentationScope = { name: 'hookline', version: manifest.version };

const hrTime = (milliseconds: number): HrTime => [Math.floor(milliseconds / 1000), (milliseconds % 1000) * 1e6];

/** A run is a trace. Ids follow from what a span stands for, so a child finds its parent in another export. */
function spanOf({ row, details }: Session, user: string | undefined, described: SpanDescription): ReadableSpan {
  const { kind, key, runKey, name, start, end, error } = described;
  const hash = (text: string, length: number) =>
    Bun.SHA256.hash(`${row.owner} ${row.id} ${text}`, 'hex').slice(0, length);
  const contextOf = (spanName: string) => {
    return { traceId: hash(`trace ${runKey}`, 32), spanId: hash(spanName, 16), traceFlags: TraceFlags.SAMPLED };
  };
  const attributes: Attributes = {
    ...described.attributes,
    'gen_ai.conversation.id': row.id,
    'error.type': error,
    'user.name': user,
    'host.name': details.machine?.[1],
    'hookline.client': row.client,
    'hookline.project': projectIn(details),
  };
  return {
    ...{ name, resource, instrumentationScope, ended: true, links: [], events: [] },
    ...{ droppedAttributesCount: 0, droppedEventsCount: 0, droppedLinksCount: 0 },
    ...{ startTime: hrTime(start), endTime: hrTime(end), duration: hrTime(end - start) },
    kind: kind === 'response' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => contextOf(`${kind} ${key}`),
    parentSpanContext: kind === 'run' || runKey === null ? undefined : contextOf(`run ${runKey}`),
    status: { code: error ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
  };
}

/** Resolves once the collector has them. */
export async function sendSpans(
  store: Store,
  { endpoint, headers, content }: NonNullable<Config['otlp']>,
  queued: QueuedSpan[],
) {
  const spans: ReadableSpan[] = [];
  for (const [sid, group] of Map.groupBy(queued, ({ session }) => session)) {
    const owner = group[0]?.owner ?? LOCAL_OWNER;
    const scope = { store, viewer: { owner } };
    const [session] = await sessionsBySid(scope, [sid]);
    if (!session) continue;
    const [user] = owner === LOCAL_OWNER ? [] : await userNames(scope, [owner]);
    // The setting is the operator's, who may not read other users' content.
    const described = await describeSpans(scope, session, group, content && owner === LOCAL_OWNER);
    spans.push(...described.map((each) => spanOf(session, user, each)));
  }
  if (spans.length === 0) return;
  const url = endpoint.replace(/(\/v1\/traces)?\/?$/, '/v1/traces');
  const exporter = new OTLPTraceExporter({ url, headers, timeoutMillis: EXPORT_WITHIN_MS });
  await new Promise<void>((resolve, reject) =>
    exporter.export(spans, ({ code, error }) =>
      code === 0 ? resolve() : reject(error ?? new Error('It was refused.')),
    ),
  ).finally(() => exporter.shutdown());
}
