import { Problem } from '../../../model/problem.ts';
import { inSight, mayReadContent, requireAdmin } from '../../../query/access.ts';
import { sessionRef, userNames } from '../../../query/users.ts';
import { LOCAL_OWNER } from '../../../store/store.ts';
import { addUser, listUsers, removeUser, requireUser, type User } from '../../../team/users.ts';
import { issueToken } from '../../access/tokens.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { SessionRef } from '../refs.ts';

const Role = enumOf('Role', ['admin', 'member']);

const UserRef = builder.objectRef<User>('User').implement({
  fields: (t) => ({ name: t.exposeString('name'), role: t.expose('role', { type: Role }) }),
});

const machinesIn = ({ store, viewer }: Context) =>
  store.db.selectFrom('machines').selectAll().where(inSight(viewer)).orderBy('seen_at', 'desc');

const ViewerRef = builder.objectRef<object>('Viewer').implement({
  fields: (t) => ({
    name: t.string({ resolve: (_, __, context) => context.load(userNames, context.viewer.owner) }),
    role: t.field({ type: Role, resolve: (_, __, { viewer }) => (viewer.admin ? 'admin' : 'member') }),
    isTeam: t.boolean({
      description: 'Sessions of several users or machines may be in sight.',
      async resolve(_, __, context) {
        const { viewer } = context;
        const machines = await machinesIn(context).limit(2).execute();
        // The owner's sessions may also have been recorded on the server's own machine.
        return (viewer.admin?.owners.length ?? 1) > 1 || machines.length > (viewer.owner === LOCAL_OWNER ? 0 : 1);
      },
    }),
  }),
});

const MachineRef = builder.objectRef<{ owner: number; name: string; seen_at: number }>('Machine').implement({
  description: 'A machine that forwards to this server.',
  fields: (t) => ({
    name: t.exposeString('name'),
    owner: t.string({ resolve: ({ owner }, _, context) => context.load(userNames, owner) }),
    lastSeenAt: t.expose('seen_at', { type: 'Time' }),
  }),
});

const SignedUp = builder.objectRef<{ user: User; token: string }>('UserToken').implement({
  fields: (t) => ({
    user: t.expose('user', { type: UserRef }),
    token: t.exposeString('token', { description: 'Shown this once.' }),
  }),
});

builder.objectFields(SessionRef, (t) => ({
  owner: t.string({ resolve: ({ row }, _, context) => context.load(userNames, row.owner) }),
  machine: t.string({
    nullable: true,
    description: 'The machine that forwarded it. Null when it was recorded here.',
    resolve: ({ details }) => details.machine?.[1],
  }),
  ref: t.id({
    description: "Names it in any argument: its id, or OWNER:ID for another user's, since two users can have one id.",
    resolve: async ({ row }, _, context) =>
      sessionRef(context.viewer, row.id, row.owner, await context.load(userNames, row.owner)),
  }),
  canReadContent: t.boolean({
    description: "False for another user's session that was not shared with you.",
    resolve: ({ row }, _, { viewer }) => mayReadContent(viewer, { owner: row.owner, session: row.sid }),
  }),
}));

builder.queryFields((t) => ({
  viewer: t.field({ type: ViewerRef, resolve: () => ({}) }),
  users: t.field({
    type: [UserRef],
    description: 'For admins.',
    resolve(_, __, { store, viewer }) {
      requireAdmin(viewer);
      return listUsers(store);
    },
  }),
  machines: t.field({ type: [MachineRef], resolve: (_, __, context) => machinesIn(context).execute() }),
}));

const withToken = async ({ store }: Context, user: User) => ({
  user,
  token: (await issueToken(store, user.id, { kind: 'user' })).secret,
});

builder.mutationFields((t) => {
  const name = t.arg.string({ required: true });
  return {
    addUser: t.field({
      type: SignedUp,
      description: 'For admins.',
      args: { name, role: t.arg({ type: Role }) },
      async resolve(_, args, context) {
        requireAdmin(context.viewer);
        return withToken(context, await addUser(context.store, args.name, args.role ?? 'member'));
      },
    }),
    createUserToken: t.field({
      type: SignedUp,
      description:
        "For a user who has lost theirs. It opens that user's content, so it is for the master key's holder.",
      args: { name },
      async resolve(_, args, context) {
        if (context.viewer.owner !== LOCAL_OWNER)
          throw new Problem('forbidden', "Only the holder of the master key can make another user's token.");
        return withToken(context, await requireUser(context.store, args.name));
      },
    }),
    removeUser: t.field({
      type: UserRef,
      description: "For admins. Ends the user's tokens and grants, and keeps the record.",
      args: { name },
      resolve(_, args, { store, viewer }) {
        requireAdmin(viewer);
        return removeUser(store, args.name);
      },
    }),
  };
});
