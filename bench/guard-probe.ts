import { preciseNow } from '../src/model/hook-event.ts';
import { hookRequest, openConnection } from './load.ts';
import { elapsedMs } from './measure.ts';

/** Asks the guard about a call every `gapMs` until `isOver`, and returns how long each answer took. */
export async function probeGuard(socket: string, gapMs: number, isOver: () => boolean): Promise<number[]> {
  using connection = await openConnection(socket);
  const session_id = crypto.randomUUID();
  const samples: number[] = [];
  do {
    const call = {
      tool_name: 'Bash',
      tool_use_id: crypto.randomUUID(),
      tool_input: { command: `git log -n ${samples.length} | head` },
    };
    const text = JSON.stringify({ session_id, cwd: '/home/dev/project0', hook_event_name: 'PreToolUse', ...call });
    const request = hookRequest({ at: preciseNow(), text });
    samples.push(await elapsedMs(() => connection.send(request)));
    await Bun.sleep(gapMs);
  } while (!isOver());
  return samples;
}
