/**
 * What a laptop and its team's server say to each other under /team/. The laptop always calls, with its user's token.
 *
 * | Path      | The laptop sends                | The server answers                               |
 * |-----------|---------------------------------|--------------------------------------------------|
 * | `hello`   |                                 | who the token is, and the stops in force         |
 * | `records` | items of its sessions           | once they are committed                          |
 * | `forget`  | sessions that it has forgotten  | once they are gone                               |
 * | `reports` | changes to its guard            | once they are applied                            |
 * | `orders`  | the last order that it obeyed   | the orders after that one, as soon as there are any |
 *
 * Each can be repeated without harm, so a lost answer is met by asking again.
 */

import { z } from 'zod';
import { APPROVAL_STATUSES, type ApprovalChange } from '../guard/approval.ts';
import { type Control, type ControlChange, STOP_CAUSES } from '../guard/controls.ts';
import { DECISION_ACTIONS } from '../guard/outcome.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import { REASON_CODES } from '../model/decision.ts';
import type { Json } from '../model/json.ts';
import { MAX_BODY_BYTES } from '../model/limits.ts';
import type { Store } from '../store/store.ts';
import { id, time } from './note-schema.ts';

/** Raise it when one side could no longer understand the other. */
export const PROTOCOL_VERSION = 1;
/** Unpacked. The largest item, as a JSON string, with room to spare. */
export const MAX_MESSAGE_BYTES = 3 * MAX_BODY_BYTES;
export const MAX_ITEMS_PER_MESSAGE = 500;
export const ORDERS_WAIT_MS = 20_000;

const client = z.enum([...CLIENT_NAMES, 'bridge']);
const text = z.string().optional();
const gate = z.enum(['call', 'permission', 'prompt']);

const scope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('session'), sessionId: id, project: text }),
  z.object({ kind: z.literal('agent'), sessionId: id, agentId: z.string(), project: text }),
  z.object({ kind: z.literal('project'), project: z.string() }),
  z.object({ kind: z.literal('all') }),
]);
const control = z.object({
  kind: z.enum(['stop', 'pause']),
  scope,
  cause: z.enum(STOP_CAUSES),
  at: time,
  until: time.optional(),
});
const approval = z.object({
  id,
  client,
  sessionId: id,
  agentId: text,
  tool: text,
  cwd: text,
  rule: text,
  gate,
  at: time,
  expiresAt: time,
  input: z.custom<Json>().optional(),
  fingerprint: z.number(),
  route: z.enum(['hold', 'terminal', 'retry']),
  isAtTerminal: z.boolean(),
  holder: id,
  status: z.literal('pending'),
});
const decision = z.object({
  id: z.string(),
  at: time,
  reason: z.string(),
  sessionId: id,
  rule: text,
  agentId: text,
  runId: text,
  callId: text,
  tool: text,
  client: client.optional(),
  gate: gate.optional(),
  action: z.enum(DECISION_ACTIONS),
  code: z.enum(REASON_CODES).optional(),
  isByControl: z.boolean().optional(),
});

export const reportSchema = z.object({
  /** The last order that the laptop had obeyed when this happened. */
  after: z.int(),
  change: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('restrain'), control }),
    z.object({ kind: z.literal('resume'), scope }),
    z.object({ kind: z.literal('request'), approval }),
    z.object({ kind: z.literal('close'), id, status: z.enum(APPROVAL_STATUSES).exclude(['pending']) }),
    z.object({ kind: z.literal('decision'), decision }),
  ]),
});
export type Report = z.infer<typeof reportSchema>;

/** Its `meta` is a list of what may leave a laptop: no pid is on it. */
export const itemSchema = z.object({
  sessionId: id,
  client,
  kind: z.enum(['hook', 'note', 'file']),
  name: z.string().min(1),
  at: time,
  meta: z
    .object({
      project: text,
      version: text,
      interactive: z.boolean().optional(),
      cutFrom: z.int().optional(),
      isPartial: z.boolean().optional(),
      fromEntry: z.boolean().optional(),
      fromHook: z.boolean().optional(),
      isPiece: z.boolean().optional(),
    })
    .optional(),
  body: z.string(),
});
export type SentItem = z.infer<typeof itemSchema>;

const message = z.object({ version: z.int(), machine: z.object({ id, name: id }) });
/** Items and reports are checked one by one, so that a bad one holds up no other. */
const some = z.array(z.unknown()).max(MAX_ITEMS_PER_MESSAGE);
export const messageSchemas = {
  hello: message,
  records: message.extend({ items: some }),
  forget: message.extend({ sessions: z.array(z.object({ id, until: time })).max(MAX_ITEMS_PER_MESSAGE) }),
  reports: message.extend({ reports: some }),
  orders: message.extend({ after: z.int() }),
};
export type Path = keyof typeof messageSchemas;
export type Message<To extends Path> = z.infer<(typeof messageSchemas)[To]>;
export type Machine = Message<'hello'>['machine'];

export interface Order {
  id: number;
  change: Extract<ControlChange | ApprovalChange, { kind: 'restrain' | 'resume' | 'close' }>;
}

/** Tells one server from another. All replicas of a store give the same. */
export const storeIdOf = ({ sealer }: Store): number => sealer.fingerprint('the id of this store');

export interface Answers {
  hello: { store: number; user: string; lastOrder: number; controls: Control[] };
  /** Why each item that was not taken was not. */
  records: { refused: string[] };
  forget: object;
  reports: { refused: string[] };
  orders: { orders: Order[] };
}
