import { type Incident, incidentFile, recentIncidents } from '../../home/incidents.ts';
import { MAX_QUEUE_BYTES } from '../../record/queue-room.ts';
import { type Check, problem, warning } from '../check.ts';

const REPORTS: Record<Incident, [verdict: typeof problem, what: string, fix: string]> = {
  'queue-full': [
    problem,
    `Events were dropped because the queue had reached its limit of ${MAX_QUEUE_BYTES / 2 ** 30} GB`,
    'Keep the daemon running: it empties the queue, and imports what the transcripts hold of those events.',
  ],
  'event-lost': [problem, 'Events were lost because a hook could not queue them', 'The log names the cause.'],
  'slow-subscriber': [
    warning,
    'A subscriber was dropped because it did not read its messages',
    'Restart the program that subscribed, such as `hookline tail`. Nothing recorded was lost.',
  ],
  'unclean-end': [
    warning,
    'A daemon was killed or crashed, and left a stale socket, which the next one replaced',
    'Nothing that it had acknowledged was lost. If it goes on, look in the log, and for a lack of memory.',
  ],
};

export const check: Check = ({ home }) =>
  (Object.keys(REPORTS) as Incident[]).flatMap((incident) => {
    const [verdict, what, fix] = REPORTS[incident];
    const seen = recentIncidents(home, incident);
    if (!seen) return [];
    const times = seen.count === 1 ? 'once, at' : `${seen.count} times, last at`;
    const dismiss = `To dismiss this, delete ${incidentFile(home, incident)}.`;
    return verdict(`${what} (${times} ${seen.lastAt.toISOString()}).`, `${fix} ${dismiss}`);
  });
