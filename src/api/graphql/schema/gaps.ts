import { gapCountOf, listGaps } from '../../../query/gaps.ts';
import { pageOf } from '../../../query/page.ts';
import { findSession } from '../../../query/sessions.ts';
import { builder } from '../builder.ts';
import { SessionRef, ToolCallRef } from '../refs.ts';

builder.objectField(SessionRef, 'gapCount', (t) =>
  t.int({ description: 'How many of `gaps` are its own.', resolve: ({ row }) => gapCountOf(row) }),
);

builder.queryField('gaps', (t) =>
  t.field({
    type: [ToolCallRef],
    description: 'Calls that a transcript has and no hook reported, in sessions that have hooks. Newest first.',
    args: { sessionId: t.arg.id(), limit: t.arg.int({ defaultValue: 50 }), offset: t.arg.int() },
    async resolve(_, { sessionId, ...page }, context) {
      const session = sessionId == null ? undefined : await findSession(context, sessionId);
      return sessionId != null && !session ? [] : listGaps(context, session?.row.sid, pageOf(page));
    },
  }),
);
