import type { SessionClient } from '../model/client.ts';
import type { Gate } from '../model/decision.ts';
import type { Json } from '../model/json.ts';
import { Problem } from '../model/problem.ts';
import type { Route } from './decide.ts';

/** `closed`: it ended without an answer given here. Its terminal answered, or the client gave the call up. */
export const APPROVAL_STATUSES = ['pending', 'approved', 'denied', 'expired', 'closed'] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** Long enough for its hook to find it after a restart, and for a second answer to be told of the first. */
const ANSWER_KEPT_MS = 10 * 60_000;

/** A call that waits for a person. */
export interface Approval {
  id: string;
  client: SessionClient;
  sessionId: string;
  agentId?: string;
  tool?: string;
  /** Redacted. It is dropped once there is an answer. */
  input?: Json;
  /** Its project's content is not recorded, so the input stays in this daemon's memory. */
  isPrivate?: boolean;
  cwd?: string;
  /** A keyed hash of the call, by which its end or its retry is known. */
  fingerprint: number;
  rule?: string;
  gate: Gate;
  route: Route;
  /** Its client shows a prompt too, and reports no answer given there. */
  isAtTerminal: boolean;
  /** The daemon whose hook waits for it. */
  holder: string;
  at: number;
  expiresAt: number;
  status: ApprovalStatus;
  /** What the person said with a denial. */
  words?: string;
}

/** Short enough to type, and the same each time that a held hook comes back. */
export const approvalIdOf = (eventId: string): string => Bun.SHA256.hash(eventId, 'hex').slice(0, 10);

export const statusOf = (approval: Approval, now: number): ApprovalStatus =>
  approval.status === 'pending' && now >= approval.expiresAt ? 'expired' : approval.status;

export const isOver = (approval: Approval, now: number): boolean => now >= approval.expiresAt;

export type ApprovalChange =
  | { kind: 'request'; approval: Approval }
  | { kind: 'close'; id: string; status: Exclude<ApprovalStatus, 'pending'>; words?: string };

/** The first answer wins: any later one is a conflict. */
export function approvalAfter(known: Approval | undefined, change: ApprovalChange, now: number): Approval {
  if (change.kind === 'request') return known && known.status !== 'closed' ? known : change.approval;
  const { id, status, words } = change;
  if (!known) throw new Problem('not_found', `There is no request ${id}.`);
  const isByPerson = status === 'approved' || status === 'denied';
  const before = isByPerson ? statusOf(known, now) : known.status;
  const isUsedUp = known.route === 'retry' && before === 'approved' && status === 'closed';
  if (before !== 'pending' && !isUsedUp) throw new Problem('conflict', `Request ${id} is already ${before}.`);
  if (isByPerson && known.route === 'terminal') {
    throw new Problem(
      'conflict',
      `Only its own terminal can answer request ${id}. To answer such requests from here, set remote_approvals = true under [guard] in config.toml.`,
    );
  }
  const awaitsRetry = known.route === 'retry' && status === 'approved';
  const expiresAt = awaitsRetry ? known.expiresAt : now + ANSWER_KEPT_MS;
  return { ...known, status, words, input: undefined, expiresAt };
}
