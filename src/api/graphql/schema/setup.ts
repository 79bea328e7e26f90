import { graphql } from 'graphql';
import { clientSettings } from '../../../clients/settings.ts';
import { clientNamed } from '../../../model/client.ts';
import { Problem } from '../../../model/problem.ts';
import { latestProbeAt } from '../../../record/probes.ts';
import { examine, type Finding } from '../../../setup/doctor.ts';
import { findInstallations, INSTALL_STATES, type Installation } from '../../../setup/installation.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';

const InstallState = enumOf('InstallState', INSTALL_STATES);
const FindingStatus = enumOf('FindingStatus', ['ok', 'warning', 'problem']);

const InstallationRef = builder.objectRef<Installation>('Installation').implement({
  description: "How Hookline's hooks stand in one folder of one client.",
  fields: (t) => ({
    client: t.exposeString('client'),
    title: t.exposeString('title'),
    version: t.exposeString('version', { nullable: true }),
    file: t.exposeString('file'),
    state: t.expose('state', { type: InstallState }),
    error: t.exposeString('error', { nullable: true, description: 'Why it is UNREADABLE.' }),
    events: t.exposeStringList('events', { description: 'Those that have our hook.' }),
    missingEvents: t.exposeStringList('missingEvents'),
    untrustedEvents: t.exposeStringList('untrustedEvents'),
    installCommand: t.string({ resolve: ({ client }) => `hookline install ${clientSettings[client].program}` }),
  }),
});

const FindingRef = builder.objectRef<Finding>('DoctorFinding').implement({
  fields: (t) => ({
    check: t.exposeString('check'),
    status: t.expose('status', { type: FindingStatus }),
    message: t.exposeString('message'),
    fix: t.string({ nullable: true, description: 'Null only when the status is OK.', resolve: ({ fix }) => fix }),
  }),
});

function localServices({ caller, services }: Context) {
  if (caller.isLocal) return services;
  throw new Problem('forbidden', "Only the user of this machine can see its clients' settings.");
}

builder.queryFields((t) => ({
  installations: t.field({
    type: [InstallationRef],
    resolve(_, __, context) {
      const { home, env } = localServices(context);
      return findInstallations(home, env);
    },
  }),
  doctor: t.field({
    type: [FindingRef],
    description: 'Runs the checks of `hookline doctor`. That starts a few processes, so do not poll it.',
    resolve(_, __, context, { schema }) {
      const { home, env, status, upToDate } = localServices(context);
      async function query<Data>(source: string, variableValues?: Record<string, unknown>) {
        await upToDate();
        const { data, errors } = await graphql({ schema, source, variableValues, contextValue: context });
        if (errors) throw errors[0];
        return data as Data;
      }
      return examine({ home, env, status, query });
    },
  }),
  probeStoredAt: t.field({
    type: 'Time',
    nullable: true,
    description: "The time of the latest test event that `doctor` sent through this client's hook.",
    args: { client: t.arg.string({ required: true }) },
    resolve: (_, { client }, context) => latestProbeAt(context.store, clientNamed(client)),
  }),
}));
