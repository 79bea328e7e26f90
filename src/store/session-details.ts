import type { Tokens } from '../model/tokens.ts';
import type { Sealer } from '../privacy/sealer.ts';
import type { SessionRow } from './tables.ts';
import { unlessDamaged } from './unless-damaged.ts';

/** A value and the time of the item that gave it. */
export type Mark<Value> = [at: number, value: Value];

/** The sealed part of a session's row. */
export interface SessionDetails {
  cwd?: Mark<string>;
  project?: Mark<string>;
  gitBranch?: Mark<string>;
  model?: Mark<string>;
  title?: Mark<string>;
  version?: Mark<string>;
  backgroundTasks?: Mark<number>;
  process?: Mark<{ pid: number; start: string }>;
  machine?: Mark<string>;
  interactive?: Mark<boolean>;
  /** The newest run that has started. */
  openRun?: Mark<string>;
  /** The seqs of the main thread's first prompt and last reply. */
  firstPrompt?: Mark<number>;
  lastReply?: Mark<number>;
  /** The client's own total, by model. */
  total?: Mark<Record<string, Tokens>>;
  /** Starts and ends of calls that came without an id, and wait for their other half. */
  unpaired?: { callId: string; isStart: boolean }[];
  /** The keys of the folders that its hooks came from. */
  cwdKeys: number[];
  /** What the row held before could not be read. `rebuild` brings it back. */
  isDamaged?: boolean;
}

type SessionPlace = Pick<SessionRow, 'owner' | 'id'>;
const placeOf = ({ owner, id }: SessionPlace) => `session ${owner} ${id}`;

export const sealDetails = (sealer: Sealer, session: SessionPlace, details: SessionDetails): Uint8Array =>
  sealer.sealJson(placeOf(session), details);

/** A damaged row gives empty details, so that its session can still be listed, recorded and stopped. */
export const openDetails = (sealer: Sealer, session: SessionPlace & Pick<SessionRow, 'sealed'>): SessionDetails =>
  unlessDamaged(() => sealer.openJson<SessionDetails>(placeOf(session), session.sealed)) ?? {
    cwdKeys: [],
    isDamaged: true,
  };

export const projectIn = (details: SessionDetails): string | undefined => (details.project ?? details.cwd)?.[1];

export const agentPlace = (session: number, agentId: string): string => `agent ${session} ${agentId}`;
