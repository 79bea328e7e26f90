import type { Intake } from '../record/intake.ts';
import { endVanishedSessions } from '../record/vanished-clients.ts';
import type { Store } from '../store/store.ts';

const LOOK_EVERY_MS = 3000;
/** Queries look too, so that they never show a dead client as working; but no more often than this. */
const MIN_GAP_MS = 100;

/** Looks for killed clients for as long as any client runs, and costs nothing otherwise. */
export function watchClients(store: Store, intake: Intake, onError: (error: unknown) => void) {
  let anyRuns = true;
  let lastLook = -Infinity;
  const unsubscribe = intake.stored.subscribe(({ sessions }) => {
    anyRuns ||= sessions.some(({ row }) => row.pid !== null);
  });

  async function look(): Promise<void> {
    if (!anyRuns || performance.now() - lastLook < MIN_GAP_MS) return;
    lastLook = performance.now();
    anyRuns = false;
    // A client's last event may be waiting still, and its end should have the reason that it gave.
    await intake.settled();
    const running = await endVanishedSessions(store, intake).catch(onError);
    anyRuns ||= running !== 0;
  }

  const timer = setInterval(look, LOOK_EVERY_MS);
  return {
    look,
    close() {
      clearInterval(timer);
      unsubscribe();
    },
  };
}
