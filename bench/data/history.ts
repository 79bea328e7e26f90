import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, type Spread } from './random.ts';
import { type GeneratedSession, generateSession, type SessionPlan } from './session.ts';

export interface Size {
  name: string;
  sessions: number;
  /** The calls of the one long session. */
  longCalls: number;
}

/** About 67 events and 200 KB of transcript a session. The long one is as long in both full sizes, so they compare. */
export const SIZES = {
  quick: { name: '20,000 events', sessions: 300, longCalls: 1000 },
  small: { name: '100,000 events', sessions: 1100, longCalls: 10_000 },
  large: { name: '1,000,000 events', sessions: 15_000, longCalls: 10_000 },
} satisfies Record<string, Size>;

const CALLS: Spread = [
  [0, 1],
  [0.5, 11],
  [0.9, 46],
  [1, 250],
];
const HISTORY_MS = 365 * 86_400_000;

/** Oldest first, over a year that ends some days before today. The long session is the last. */
export function planSessions(size: Size, seed: string): SessionPlan[] {
  const random = createRandom(seed);
  const end = Math.floor(Date.now() / 86_400_000 - 4) * 86_400_000;
  return Array.from({ length: size.sessions }, (_, index) => ({
    seed: `${seed} ${index}`,
    calls: index === size.sessions - 1 ? size.longCalls : random.size(CALLS),
    startsAt: Math.round(end - HISTORY_MS * (1 - (index + 1) / size.sessions)),
  }));
}

/** Returns the file's size. */
export function writeTranscript(claudeFolder: string, session: GeneratedSession): number {
  const folder = join(claudeFolder, 'projects', session.cwd.replaceAll('/', '-'));
  const [path, bytes] = [join(folder, `${session.id}.jsonl`), Buffer.from(`${session.transcript.join('\n')}\n`)];
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, bytes);
  const endedAt = new Date(session.hooks.at(-1)?.at ?? 0);
  utimesSync(path, endedAt, endedAt);
  return bytes.length;
}

export function writeTranscripts(claudeFolder: string, plans: SessionPlan[]) {
  const written = { bytes: 0, outputTokens: 0 };
  for (const plan of plans) {
    const session = generateSession(plan);
    written.bytes += writeTranscript(claudeFolder, session);
    written.outputTokens += session.outputTokens;
  }
  return written;
}
