import { isInSight } from '../../../query/access.ts';
import { hooksById, isEvent } from '../../../query/hooks.ts';
import { sessionsBySid } from '../../../query/sessions.ts';
import { builder } from '../builder.ts';
import { feed } from '../feed.ts';
import { HookRef, SessionRef } from '../refs.ts';

builder.subscriptionFields((t) => ({
  hookRecorded: t.field({
    type: HookRef,
    nullable: true,
    description: 'Each hook, as it is stored.',
    args: { sessionId: t.arg.string(), eventType: t.arg.string(), toolName: t.arg.string() },
    subscribe: (_, { sessionId, eventType, toolName }, context) =>
      feed<{ id: string; owner: number }>(context, (push) =>
        context.services.live.subscribe(({ owner, placed }) => {
          if (!isInSight(context.viewer, owner)) return;
          for (const { hook, item, sessionId: id } of placed.map(({ record }) => record)) {
            const fits = (wanted?: string | null, actual?: string) => wanted == null || wanted === actual;
            if (
              hook &&
              fits(sessionId, id) &&
              isEvent(eventType ?? hook.eventName, hook.eventName) &&
              fits(toolName, hook.toolName)
            )
              push({ id: item.name, owner });
          }
        }),
      ),
    resolve: ({ id, owner }, _, context) => context.load(hooksById, id, owner),
  }),
  sessionChanged: t.field({
    type: SessionRef,
    nullable: true,
    description:
      'A session, whenever something is added to it. Changes that come faster than they are read are joined.',
    args: { sessionId: t.arg.string() },
    subscribe(_, { sessionId }, context) {
      const unread = new Set<number>();
      return feed<() => number>(context, (push) =>
        context.services.live.subscribe(({ owner, sessions }) => {
          if (!isInSight(context.viewer, owner)) return;
          for (const { sid, id } of sessions.map(({ row }) => row)) {
            if ((sessionId != null && sessionId !== id) || unread.has(sid)) continue;
            unread.add(sid);
            push(() => {
              unread.delete(sid);
              return sid;
            });
          }
        }),
      );
    },
    resolve: (take, _, context) => context.load(sessionsBySid, take()),
  }),
}));
