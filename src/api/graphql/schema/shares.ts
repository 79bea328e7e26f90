import { listShares, type Share, shareSession, unshareSession } from '../../../team/shares.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';

const SHARE_FIELDS = 'sessionId reader expiresAt';
const sharing = (field: string) =>
  `mutation ($sessionId: String!, $reader: String!) { it: ${field}(sessionId: $sessionId, reader: $reader)`;

/** The admins are on the team's server, so a connected laptop passes the operation on. Else this gives undefined. */
const onTeamServer = async <Value>({ caller, services }: Context, operation: string, variables = {}) =>
  caller.isLocal ? (await services.uplink.query<{ it: Value }>(operation, variables))?.it : undefined;

const ShareRef = builder.objectRef<Share>('Share').implement({
  description: "An admin's leave to read one of your sessions.",
  fields: (t) => ({
    sessionId: t.exposeString('sessionId'),
    reader: t.exposeString('reader'),
    expiresAt: t.expose('expiresAt', { type: 'Time' }),
  }),
});

builder.queryFields((t) => ({
  shares: t.field({
    type: [ShareRef],
    resolve: async (_, __, context) =>
      (await onTeamServer<Share[]>(context, `{ it: shares { ${SHARE_FIELDS} } }`)) ?? listShares(context),
  }),
}));

builder.mutationFields((t) => {
  const share = { sessionId: t.arg.string({ required: true }), reader: t.arg.string({ required: true }) };
  return {
    shareSession: t.field({
      type: ShareRef,
      description: 'Lets the admin named `reader` read the content of one of your sessions, for 30 days.',
      args: share,
      resolve: async (_, args, context) =>
        (await onTeamServer<Share>(context, `${sharing('shareSession')} { ${SHARE_FIELDS} } }`, args)) ??
        shareSession(context, args.sessionId, args.reader),
    }),
    unshareSession: t.boolean({
      description: 'False when it was not shared.',
      args: share,
      resolve: async (_, args, context) =>
        (await onTeamServer<boolean>(context, `${sharing('unshareSession')} }`, args)) ??
        unshareSession(context, args.sessionId, args.reader),
    }),
  };
});
