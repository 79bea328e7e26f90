import { clientNamed } from '../model/client.ts';
import { HOLD_POLL_MS, HOOK_HEADERS, type HookEvent, newEventId, preciseNow } from '../model/hook-event.ts';
import type { Origin } from '../model/item.ts';
import { asBoolean, asNumber, asText } from '../model/json.ts';
import { LATEST_TIME } from '../model/limits.ts';
import { parseObject } from '../model/parse-object.ts';
import { Problem } from '../model/problem.ts';
import { checkedId, parsePayload } from '../record/normaliser.ts';
import { claimSession } from './access/session-claims.ts';
import { bodyText } from './body.ts';
import type { Caller } from './credentials.ts';
import type { Services } from './services.ts';

function timeIn(header: string | null): number {
  if (header === null) return preciseNow();
  const at = /^[\d.]+$/.test(header) ? Number(header) : Date.parse(header);
  if (at > 0 && at < LATEST_TIME) return at;
  throw new Problem('invalid', `${HOOK_HEADERS.time} must be an ISO 8601 time, or milliseconds since 1970.`);
}

function originIn(header: string | null): Origin {
  if (header === null) return {};
  const fields = parseObject(new URLSearchParams(`=${header}`).get('') ?? '', HOOK_HEADERS.origin);
  const pid = asNumber(fields.pid);
  return {
    pid: pid !== undefined && Number.isSafeInteger(pid) && pid > 1 ? pid : undefined,
    version: asText(fields.version)?.slice(0, 40),
    projectDir: asText(fields.projectDir),
    interactive: asBoolean(fields.interactive),
  };
}

/** `POST /hook`. */
export async function receiveHook(
  services: Services,
  caller: Caller,
  request: Request,
  client = 'claude-code',
): Promise<Response> {
  const { intake, guard } = services;
  const { headers } = request;
  const at = timeIn(headers.get(HOOK_HEADERS.time));
  const event: HookEvent = {
    id: checkedId(headers.get(HOOK_HEADERS.id) ?? newEventId(at), HOOK_HEADERS.id),
    at,
    client: caller.agent?.client ?? clientNamed(client),
    origin: originIn(headers.get(HOOK_HEADERS.origin)),
    text: await bodyText(request),
  };
  const payload = parsePayload(event.text);
  if (caller.agent) await claimSession(services, caller, String(payload.session_id));
  const { owner } = caller.viewer;
  const hold = headers.get(HOOK_HEADERS.hold);
  const isAgain = hold === 'again';
  const records = intake.normalise(event, payload, caller.isLocal);
  const [record] = records;
  if (!record) throw new Error('A hook gave no record.');
  const watched = guard.watch(owner, caller.isLocal, record);
  const failure: unknown = isAgain ? undefined : await intake.accept(owner, records).catch((error) => error);
  // Our own hook then queues the event and decides alone. Any other sender is still owed its denial.
  if (failure && hold !== null) throw failure;

  const patience = { waitMs: hold === null ? undefined : isAgain ? HOLD_POLL_MS : 0, signal: () => request.signal };
  const reply = await guard.onHook(watched, record, payload, { ...patience, isAgain });
  if (reply.output) return Response.json(reply.output);
  if (failure) throw failure;
  return new Response(null, { status: reply.isHeld ? 202 : 204 });
}
