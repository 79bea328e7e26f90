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
/** Bad data, and too much of it. Any other status is the fault of the collector or of the settings. */
const REFUSALS = new Set<unknown>([400, 413]);
const resource = resourceFromAttributes({ 'service.name': 'hookline', 'service.version': manifest.version });
const instrumentationScope = { name: 'hookline', version: manifest.version };

// The library would add these to ours. In a shell that runs agents they hold the key to some other collector.
for (const name of ['OTEL_EXPORTER_OTLP_HEADERS', 'OTEL_EXPORTER_OTLP_TRACES_HEADERS']) delete process.env[name];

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
    name,
    resource,
    instrumentationScope,
    ended: true,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
    startTime: hrTime(start),
    endTime: hrTime(end),
    duration: hrTime(end - start),
    kind: kind === 'response' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => contextOf(`${kind} ${key}`),
    parentSpanContext: kind === 'run' || runKey === null ? undefined : contextOf(`run ${runKey}`),
    status: { code: error ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
  };
}

/** Resolves to how many the collector refused. OTLP forbids sending those again, and they must not hold up the rest. */
async function exportAll(exporter: OTLPTraceExporter, spans: ReadableSpan[]): Promise<number> {
  const { code, error } = await new Promise<{ code: number; error?: Error }>((done) => exporter.export(spans, done));
  if (code === 0) return 0;
  if (!(error && 'code' in error && REFUSALS.has(error.code))) throw error ?? new Error('The export failed.');
  if (spans.length === 1) return 1;
  const half = spans.length >> 1;
  return (await exportAll(exporter, spans.slice(0, half))) + (await exportAll(exporter, spans.slice(half)));
}

/** Resolves, once the collector has the others, to how many it refused. */
export async function sendSpans(
  store: Store,
  { endpoint, headers, content }: NonNullable<Config['otlp']>,
  queued: QueuedSpan[],
): Promise<number> {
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
  if (spans.length === 0) return 0;
  const url = endpoint.replace(/(\/v1\/traces)?\/?$/, '/v1/traces');
  const exporter = new OTLPTraceExporter({ url, headers, timeoutMillis: EXPORT_WITHIN_MS });
  return exportAll(exporter, spans).finally(() => exporter.shutdown());
}
