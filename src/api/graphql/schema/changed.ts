import { isInSight } from '../../../query/access.ts';
import { builder } from '../builder.ts';
import { feed } from '../feed.ts';

interface Change {
  sessionIds: Set<string>;
  everything: boolean;
}

const ChangeRef = builder.objectRef<Change>('Change').implement({
  fields: (t) => ({
    sessionIds: t.stringList({
      description: 'Sessions that something was added to.',
      resolve: (change) => [...change.sessionIds],
    }),
    everything: t.exposeBoolean('everything', {
      description: 'Any answer may differ now, as after a stop or an approval.',
    }),
  }),
});

builder.subscriptionField('changed', (t) =>
  t.field({
    type: ChangeRef,
    description:
      'Says when to ask again, for the record and the guard together. The first message comes at once, ' +
      'and changes that come faster than they are read are joined.',
    subscribe(_, __, context) {
      const { services, viewer } = context;
      let unread: Change | undefined;

      function take(): Change {
        const change = unread as Change;
        unread = undefined;
        return change;
      }

      return feed<typeof take>(context, (push) => {
        function note(sessionIds: string[], everything = false): void {
          if (!unread) push(take);
          unread ??= { sessionIds: new Set(), everything };
          unread.everything ||= everything;
          for (const id of sessionIds) unread.sessionIds.add(id);
        }

        const subscriptions = [
          services.live.subscribe(
            ({ owner, sessions }) => isInSight(viewer, owner) && note(sessions.map(({ row }) => row.id)),
          ),
          services.guard.ledger.listen((owner) => isInSight(viewer, owner) && note([], true)),
        ];
        queueMicrotask(() => note([], true));
        return () => {
          for (const unsubscribe of subscriptions) unsubscribe();
        };
      });
    },
    resolve: (take) => take(),
  }),
);
