import { isAbsolute } from 'node:path';
import { Problem } from '../../../model/problem.ts';
import type { UplinkStatus } from '../../../team/laptop/uplink.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';

function uplinkFor({ caller, services }: Context) {
  if (caller.isLocal) return services.uplink;
  throw new Problem('forbidden', 'Only the user of this machine can say where its record goes.');
}

const TeamConnection = builder.objectRef<UplinkStatus>('TeamConnection').implement({
  description: 'Where this machine forwards its record.',
  fields: (t) => ({
    url: t.exposeString('url'),
    user: t.exposeString('user'),
    machine: t.exposeString('machine'),
    content: t.exposeBoolean('content', { description: 'False when only metadata and usage are sent.' }),
    projects: t.exposeStringList('projects', { description: 'None means all.' }),
    backlog: t.exposeInt('backlog', { description: 'Items that the server does not have yet.' }),
    problem: t.exposeString('problem', { nullable: true }),
  }),
});

builder.queryField('teamConnection', (t) =>
  t.field({
    type: TeamConnection,
    nullable: true,
    resolve: (_, __, { caller, services }) => (caller.isLocal ? services.uplink.status() : null),
  }),
);

builder.mutationFields((t) => ({
  connect: t.field({
    type: TeamConnection,
    nullable: true,
    description: "Forwards this machine's record, its past too, to a team's server.",
    args: {
      url: t.arg.string({ required: true }),
      token: t.arg.string({ required: true }),
      content: t.arg.boolean(),
      projects: t.arg.stringList({ description: 'Absolute paths. All projects by default.' }),
      machine: t.arg.string({ description: 'The host name by default.' }),
    },
    async resolve(_, { url, token, content, projects, machine }, context) {
      const uplink = uplinkFor(context);
      if (!(projects ?? []).every(isAbsolute)) throw new Problem('invalid', 'Each project must be an absolute path.');
      await uplink.connect({
        url,
        token,
        content: content ?? false,
        projects: projects ?? [],
        machine: machine ?? undefined,
      });
      return uplink.status();
    },
  }),
  disconnect: t.string({
    nullable: true,
    description: 'Ends the forwarding. Returns the URL that it went to.',
    resolve: (_, __, context) => uplinkFor(context).disconnect(),
  }),
}));
