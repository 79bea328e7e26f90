// What laptops send their team's server, made ready beforehand and sent by many users at once.
import type { SessionRecord } from '../src/model/item.ts';
import { replayItem } from '../src/record/transcripts/replay.ts';
import { outgoingItem } from '../src/team/laptop/outgoing-item.ts';
import { PROTOCOL_VERSION } from '../src/team/protocol.ts';
import { planSessions } from './data/history.ts';
import { type GeneratedSession, generateSession } from './data/session.ts';
import { check } from './measure.ts';

export interface TeamLoadPlan {
  name: string;
  sessions: number;
  content: boolean;
  itemsPerMessage: number;
}

/** A session's hooks and transcript lines, in order of time. */
function recordsOf({ id, hooks, transcript }: GeneratedSession): SessionRecord[] {
  const items = [
    ...hooks.map(({ at, text }, index) => ({ kind: 'hook' as const, name: `${id} ${index}`, at, body: text })),
    ...transcript.map((body) => ({
      kind: 'entry' as const,
      name: 'main',
      at: Date.parse(JSON.parse(body).timestamp),
      body,
    })),
  ];
  const states = {};
  return items.sort((a, b) => a.at - b.at).map((item) => replayItem({ id, client: 'claude-code' }, states, item));
}

export function teamLoad({ name, sessions, content, itemsPerMessage }: TeamLoadPlan, seed: string) {
  const plans = planSessions({ name, sessions, longCalls: 1 }, `${seed} ${name}`);
  const generated = plans.map((plan) => generateSession({ ...plan, startsAt: Date.now() - 3_600_000 }));
  const messages = generated.map((session) => {
    const items = recordsOf(session).flatMap((record) => outgoingItem(record, content) ?? []);
    return Array.from({ length: Math.ceil(items.length / itemsPerMessage) }, (_, index) => {
      const message = { version: PROTOCOL_VERSION, machine: { id: 'laptop', name: 'laptop' } };
      const some = items.slice(index * itemsPerMessage, (index + 1) * itemsPerMessage);
      return new Uint8Array(Bun.zstdCompressSync(JSON.stringify({ ...message, items: some }), { level: 1 }));
    });
  });
  return {
    events: generated.reduce((sum, { hooks }) => sum + hooks.length, 0),
    /** Each user sends one session after another, each message when the one before is answered. */
    async send(url: string, tokens: string[]): Promise<void> {
      const remaining = messages.values();
      const senders = tokens.map(async (token) => {
        for (const session of remaining)
          for (const body of session) {
            const response = await fetch(`${url}/team/records`, {
              method: 'POST',
              headers: { authorization: `Bearer ${token}` },
              body,
            });
            check((await response.text()) === '{"refused":[]}', 'the answer to a message');
          }
      });
      await Promise.all(senders);
    },
  };
}
