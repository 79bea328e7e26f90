import { MAX_TITLE_CHARACTERS, shortLine } from '../model/short-line.ts';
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
  /** The start of its first prompt, so that a list of sessions opens no block. */
  opening?: Mark<string>;
  /** The seq of the main thread's last reply. */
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

/** The client's title for it; else the start of its first prompt. It is content. */
export const titleIn = ({ title, opening }: SessionDetails): string | undefined =>
  title ? shortLine(title[1], MAX_TITLE_CHARACTERS) : opening?.[1];

export const agentPlace = (session: number, agentId: string): string => `agent ${session} ${agentId}`;
