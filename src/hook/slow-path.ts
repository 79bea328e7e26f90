import { configOrDefault } from '../home/config.ts';
import { createHomeFolders, type Environment, type Home, homeAt } from '../home/home.ts';
import { noteIncident } from '../home/incidents.ts';
import { log } from '../home/log.ts';
import { reviveDaemon, savedEnvironment } from '../home/spawn-daemon.ts';
import type { HookEvent } from '../model/hook-event.ts';
import type { SessionRecord } from '../model/item.ts';
import { MAX_BODY_BYTES } from '../model/limits.ts';
import { messageOf } from '../model/problem.ts';
import { sealerForQueue } from '../privacy/queue-keys.ts';
import { createNormaliser, type Normaliser, parsePayload } from '../record/normaliser.ts';
import { captureOf, startNamedBy, underCapture } from '../record/policy.ts';
import { enqueue } from '../record/queue.ts';
import { takeQueueRoom } from '../record/queue-room.ts';
import { savedStart } from '../record/session-files.ts';
import { fitPayload } from './fit-payload.ts';

function recordsOf(event: HookEvent, { normalise, redactor }: Normaliser): SessionRecord[] {
  const bytes = Buffer.byteLength(event.text);
  try {
    if (bytes <= MAX_BODY_BYTES) return normalise(event, parsePayload(event.text), true);
  } catch {
    // The daemon refuses such a payload from others. From a client it is stored as well as it can be.
  }
  const { text, isCut } = fitPayload(event.text, redactor());
  const records = normalise({ ...event, text }, parsePayload(text), true);
  if (isCut && records[0]) records[0].item.meta = { ...records[0].item.meta, cutFrom: bytes };
  return records;
}

/** It says only where the clients' folders are, which is no reason to lose an event. */
function environmentOf(home: Home): Environment {
  try {
    return savedEnvironment(home);
  } catch {
    return process.env;
  }
}

function queueEvent(home: Home, event: HookEvent): void {
  // The daemon applies the real settings to a queued event again, once they can be read.
  const config = configOrDefault(home);
  const records = recordsOf(
    event,
    createNormaliser(() => config, environmentOf(home)),
  );
  const master = sealerForQueue(home);
  const start = savedStart(home, records[0]?.sessionId ?? '', master) ?? startNamedBy(records);
  const kept = underCapture(captureOf(config, start), records);
  const bytes = kept.reduce((sum, { item }) => sum + Buffer.byteLength(item.body), 0);
  if (kept.length === 0 || takeQueueRoom(home, bytes)) enqueue(home.queue, master, kept);
  else {
    noteIncident(home, 'queue-full');
    log(home, 'The queue has reached its limit, and an event was dropped. `hookline up` empties it.');
  }
}

/** What a hook does when the daemon did not take its event. */
export function handleAlone(event: HookEvent, root: string): void {
  if (event.text.trim() === '') return;
  const home = homeAt(root);
  for (const step of [createHomeFolders, queueEvent, reviveDaemon]) {
    try {
      step(home, event);
    } catch (error) {
      if (step === queueEvent) noteIncident(home, 'event-lost');
      log(home, `A hook could not queue its event or start the daemon: ${messageOf(error)}`);
    }
  }
}
