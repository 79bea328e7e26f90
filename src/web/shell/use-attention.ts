import { useEffect, useRef } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { graphql } from '../data/graphql.ts';
import { createPreference, useSignal } from '../data/signal.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { STANDING, sessionsInSight, standingOf } from '../session/standing.tsx';
import { lastSegment } from '../text/format.ts';
import { pageTitle } from '../ui/page.tsx';

const ATTENTION = graphql(
  'query Attention { sessions(live: true, limit: 1000) { ...Waiter } approvals { session { ...Waiter } } }',
  [graphql('fragment Waiter on Session { id: ref owner cwd stateSince ...Standing }', [STANDING])],
);

export const notifications = createPreference<'on' | 'off'>('notifications', 'off');

/** How many of the viewer's sessions need them. It keeps the count in the tab's title and, if asked to, tells the desktop. */
export function useAttention(): number {
  const { data } = useQuery(ATTENTION, {}, { live: { everyMs: 500, whileHidden: true } });
  const me = useSetting()?.viewer.name;
  const waiting =
    me === undefined || !data
      ? undefined
      : sessionsInSight(data).filter((session) => session.owner === me && standingOf(session).group === 'needs you');
  const count = waiting?.length ?? 0;
  const title = useSignal(pageTitle);
  const told = useRef<Set<string>>(undefined);

  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ''}${title ? `${title} · ` : ''}Hookline`;
  }, [count, title]);

  useEffect(() => {
    if (!waiting) return;
    const byTag = new Map(
      waiting.map((session) => [`${session.id} ${session.approvals[0]?.id ?? session.stateSince}`, session]),
    );
    for (const [tag, session] of byTag) {
      if (told.current?.has(tag) !== false || notifications.get() !== 'on' || document.hasFocus()) continue;
      // The desktop keeps notifications unencrypted, so they hold no prompt and no command.
      const body = `A session in ${lastSegment(session.cwd ?? 'an unknown folder')} is waiting.`;
      try {
        new Notification(standingOf(session).label, { body, tag }).onclick = () => {
          focus();
          navigate('/');
        };
      } catch {
        // Chrome on Android grants the permission and then refuses the constructor.
      }
    }
    told.current = new Set(byTag.keys());
  });
  return count;
}
