import { promisify } from 'node:util';
import { zstdDecompress } from 'node:zlib';
import { controlsInForce } from '../guard/controls.ts';
import { parseObject } from '../model/parse-object.ts';
import { codeOf, Problem } from '../model/problem.ts';
import { userNames } from '../query/users.ts';
import { hasCaptureRules } from '../record/policy.ts';
import {
  type Answers,
  MAX_MESSAGE_BYTES,
  type Message,
  messageSchemas,
  type Path,
  PROTOCOL_VERSION,
  storeIdOf,
} from '../team/protocol.ts';
import { noteMachine } from '../team/server/machines.ts';
import { lastOrder } from '../team/server/orders.ts';
import { receiveItems } from '../team/server/receive-items.ts';
import { receiveReports } from '../team/server/receive-reports.ts';
import { refusalFor } from '../team/server/refusal.ts';
import { bodyBytes } from './body.ts';
import type { Caller } from './credentials.ts';
import type { Services } from './services.ts';

type Handlers = {
  [To in Path]: (services: Services, owner: number, message: Message<To>, request: Request) => Promise<Answers[To]>;
};

const handlers: Handlers = {
  async hello({ store, guard }, owner, { machine }) {
    // First, since orders are written only for a user who has a machine.
    await noteMachine(store, owner, machine);
    const [user = ''] = await userNames({ store, viewer: { owner } }, [owner]);
    const last = await lastOrder(store.db, owner);
    if (store.shared) await guard.ledger.reload(owner);
    return {
      store: storeIdOf(store),
      user,
      lastOrder: last,
      controls: controlsInForce(guard.ledger.stateOf(owner), Date.now()),
    };
  },
  records: ({ intake }, owner, message) => receiveItems(intake, owner, message),
  forget: ({ care }, owner, { sessions }) => care.forgetSessions(owner, sessions).then(() => ({})),
  reports({ store, guard, intake, config }, owner, message) {
    // A report names no project, so any such setting covers them all.
    const keepsContent = !hasCaptureRules(config());
    return receiveReports({ store, ledger: guard.ledger, redact: intake.redactor(), keepsContent }, owner, message);
  },
  async orders({ store, awaitOrders }, owner, message, { signal }) {
    await noteMachine(store, owner, message.machine);
    return { orders: await awaitOrders(owner, message, signal) };
  },
};

async function unpacked(request: Request): Promise<string> {
  const bytes = await bodyBytes(request);
  const text = await promisify(zstdDecompress)(bytes, { maxOutputLength: MAX_MESSAGE_BYTES }).catch((error) => {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE'
      ? new Problem('too_large', `Unpacked, the body is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`)
      : new Problem('invalid', 'The body must be JSON, packed with zstd.');
  });
  return text.toString();
}

async function answer<To extends Path>(services: Services, owner: number, path: To, request: Request) {
  const sent = parseObject(await unpacked(request), 'The body');
  if (sent.version !== PROTOCOL_VERSION)
    throw new Problem(
      'conflict',
      'This server and that machine run versions of Hookline that do not fit. Upgrade the older.',
    );
  const { data, error } = messageSchemas[path].safeParse(sent);
  if (error) throw new Problem('invalid', refusalFor(error));
  return handlers[path](services, owner, data as Message<To>, request);
}

/** `POST /team/PATH`, which laptops call. The owner is always the token's, and never one that a message names. */
export async function answerLaptop(
  services: Services,
  { viewer }: Caller,
  path: string,
  request: Request,
): Promise<Response> {
  if (!Object.hasOwn(handlers, path)) throw new Problem('not_found', 'There is no POST route at this path.');
  return Response.json(await answer(services, viewer.owner, path as Path, request));
}
