import { pageOf } from '../../../query/page.ts';
import { findSession, requireSession, sessionsById } from '../../../query/sessions.ts';
import { type GrantRead, listGrantReads, readTotals } from '../../access/grant-reads.ts';
import {
  covers,
  type Grant,
  hasAgentAccess,
  issueGrant,
  listGrants,
  revokeGrant,
  setAgentAccess,
} from '../../access/grants.ts';
import { isInForce } from '../../access/secrets.ts';
import { builder, enumOf } from '../builder.ts';
import { SessionRef } from '../refs.ts';

const GrantStatus = enumOf('GrantStatus', ['active', 'expired', 'revoked']);

const GrantRef = builder.objectRef<Grant>('Grant').implement({
  description: "Lets an agent that holds its key read one thread, or one project's threads, over MCP.",
  fields: (t) => ({
    id: t.exposeInt('id'),
    name: t.exposeString('name', { nullable: true }),
    sessionId: t.exposeString('session_id', { nullable: true }),
    session: t.field({
      type: SessionRef,
      nullable: true,
      resolve: ({ session_id }, _, context) => (session_id === null ? null : context.load(sessionsById, session_id)),
    }),
    project: t.exposeString('project', { nullable: true }),
    status: t.field({
      type: GrantStatus,
      resolve: (grant) => (isInForce(grant) ? 'active' : grant.revoked_at === null ? 'expired' : 'revoked'),
    }),
    createdAt: t.expose('created_at', { type: 'Time' }),
    expiresAt: t.expose('expires_at', { type: 'Time' }),
    revokedAt: t.expose('revoked_at', { type: 'Time', nullable: true }),
    readCount: t.int({ resolve: async ({ id }, _, context) => (await context.load(readTotals, id))?.count ?? 0 }),
    lastReadAt: t.field({
      type: 'Time',
      nullable: true,
      resolve: async ({ id }, _, context) => (await context.load(readTotals, id))?.lastAt,
    }),
  }),
});

const IssuedGrant = builder.objectRef<{ key: string; grant: Grant }>('IssuedGrant').implement({
  fields: (t) => ({
    key: t.exposeString('key', { description: 'Shown this once.' }),
    grant: t.expose('grant', { type: GrantRef }),
  }),
});

const GrantReadRef = builder.objectRef<GrantRead>('GrantRead').implement({
  fields: (t) => ({
    id: t.exposeInt('id'),
    grantId: t.exposeInt('grant_id'),
    at: t.expose('at', { type: 'Time' }),
    tool: t.exposeString('tool'),
    sessionId: t.exposeString('session_id', {
      nullable: true,
      description: 'The thread that was read. Null for a list, and for a search that found nothing.',
    }),
    results: t.exposeInt('results'),
    reader: t.exposeString('readerName', { nullable: true, description: 'The user whose agent read.' }),
    readerClient: t.exposeString('reader_client'),
    readerSessionId: t.exposeString('reader_session_id', { nullable: true }),
  }),
});

builder.queryFields((t) => ({
  agentAccess: t.boolean({
    description: 'While it is off, the threads tools are absent and no key works.',
    resolve: (_, __, { store, viewer }) => hasAgentAccess(store, viewer.owner),
  }),
  grants: t.field({
    type: [GrantRef],
    description: 'Newest first. With `sessionId`, those that cover that session.',
    args: { sessionId: t.arg.string() },
    async resolve(_, { sessionId }, context) {
      const grants = await listGrants(context.store, context.viewer.owner);
      if (sessionId == null) return grants;
      const session = await findSession(context, sessionId);
      return grants.filter((grant) => session && covers(grant, session));
    },
  }),
  grantReads: t.field({
    type: [GrantReadRef],
    description: 'What agents read with your keys, newest first.',
    args: { grantId: t.arg.int(), sessionId: t.arg.string(), limit: t.arg.int(), offset: t.arg.int() },
    resolve: (_, args, context) => listGrantReads(context, args, pageOf(args)),
  }),
}));

builder.mutationFields((t) => ({
  setAgentAccess: t.boolean({
    args: { enabled: t.arg.boolean({ required: true }) },
    resolve: (_, { enabled }, { store, viewer }) => setAgentAccess(store, viewer.owner, enabled).then(() => enabled),
  }),
  grantAccess: t.field({
    type: IssuedGrant,
    description: 'Issues a key for one session or one project. It is valid for 30 days, unless `expiresAt` is sooner.',
    args: {
      sessionId: t.arg.string(),
      project: t.arg.string(),
      name: t.arg.string(),
      expiresAt: t.arg({ type: 'Time' }),
    },
    async resolve(_, args, { store, viewer: { owner } }) {
      // Only among the caller's own sessions, whatever else they may see.
      const session = args.sessionId ? await requireSession({ store, viewer: { owner } }, args.sessionId) : undefined;
      return issueGrant(store, owner, { ...args, sessionId: session?.row.id });
    },
  }),
  revokeGrant: t.field({
    type: GrantRef,
    args: { id: t.arg.int({ required: true }) },
    resolve: (_, { id }, { store, viewer }) => revokeGrant(store, viewer.owner, id),
  }),
}));
