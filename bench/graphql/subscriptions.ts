import type { DaemonClient } from '../../src/cli/daemon-client.ts';
import type { LiveWork } from '../live-work.ts';
import { check, type Timing, timed } from '../measure.ts';

export interface Subscription {
  text: string;
  /** Causes a message that names this session. */
  cause(session: string): Promise<unknown>;
}

export function subscriptionsOn(daemon: DaemonClient, live: LiveWork): Record<string, Subscription> {
  const prompt = (session: string) => live.post(session, 'UserPromptSubmit', { prompt: 'Go on' });
  return {
    changed: { text: 'subscription { changed { sessionIds everything } }', cause: prompt },
    hookRecorded: { text: 'subscription { hookRecorded { sessionId eventType prompt } }', cause: prompt },
    sessionChanged: { text: 'subscription { sessionChanged { id state title costUsd } }', cause: prompt },
    guardChanged: {
      text: 'subscription { guardChanged { kind sessionId } }',
      cause: (session) =>
        prompt(session).then(() => daemon.query(`mutation { stopSession(sessionId: "${session}") { id } }`)),
    },
  };
}

const WAIT_MS = 10_000;

/** From the cause until its message is read. */
export async function timeSubscription(
  daemon: DaemonClient,
  { text, cause }: Subscription,
  rounds: number,
): Promise<Timing> {
  const messages = (await daemon.subscribe(text))[Symbol.asyncIterator]();
  async function messageAbout(session: string): Promise<void> {
    for (let next = await messages.next(); !JSON.stringify(next).includes(session); next = await messages.next())
      check(!next.done, text);
  }
  const timing = await timed(rounds, async () => {
    const session = crypto.randomUUID();
    const { promise: tooLate, reject } = Promise.withResolvers();
    const timer = setTimeout(reject, WAIT_MS, new Error(`No message came for ${text}`));
    await Promise.race([Promise.all([cause(session), messageAbout(session)]), tooLate]).finally(() =>
      clearTimeout(timer),
    );
  });
  await messages.return?.();
  return timing;
}
