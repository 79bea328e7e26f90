// What a page needs to show the record without knowing any client.
import { catalogues } from '../../../clients/catalogues.ts';
import { diffOf } from '../../../guard/diff-of.ts';
import { commandIn } from '../../../guard/read-call.ts';
import { CLIENT_NAMES, type ClientName } from '../../../model/client.ts';
import { callsByKey, inputsOf } from '../../../query/calls.ts';
import { pageOf } from '../../../query/page.ts';
import type { CallRow } from '../../../store/tables.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { SessionRef, ToolCallRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';

const ClientRef = builder.objectRef<ClientName>('Client').implement({
  fields: (t) => ({
    name: t.string({ resolve: (name) => name }),
    title: t.string({ resolve: (name) => catalogues[name].title }),
  }),
});

builder.queryFields((t) => ({
  clients: t.field({
    type: [ClientRef],
    description: 'The clients that Hookline can record.',
    resolve: () => CLIENT_NAMES,
  }),
  isDemo: t.boolean({
    description: 'The record holds the samples of `hookline demo`.',
    resolve: (_, __, { services }) => services.env.HOOKLINE_DEMO === '1',
  }),
  isLocal: t.boolean({
    description: "The caller is the user of the daemon's machine.",
    resolve: (_, __, { caller }) => caller.isLocal,
  }),
}));

builder.objectFields(SessionRef, (t) => ({
  clientTitle: t.string({ resolve: ({ row }) => (row.client === 'bridge' ? 'Bridge' : catalogues[row.client].title) }),
  toolCallsById: t.field({
    type: [ToolCallRef],
    description: 'Those of these calls that it has.',
    args: { ids: t.arg.idList({ required: true }) },
    async resolve({ row }, { ids }, context) {
      pageOf({ limit: ids.length });
      const load = (id: string) =>
        context.load(callsByKey, { session: row.sid, call_key: context.store.sealer.fingerprint(id) });
      return (await Promise.all(ids.map(load))).filter((call) => call !== undefined);
    },
  }),
}));

async function withInput(context: Context, call: CallRow) {
  const [{ row }, input] = await Promise.all([sessionOf(context, call), context.load(inputsOf, call)]);
  return { client: row.client, tool: call.name ?? undefined, input };
}

builder.objectFields(ToolCallRef, (t) => ({
  command: t.string({
    nullable: true,
    description: 'For a shell call: its whole text.',
    async resolve(row, _, context) {
      const call = await withInput(context, row);
      return commandIn(call.client, call);
    },
  }),
  diff: t.string({
    nullable: true,
    description: 'For an edit: its lines, marked with + and -.',
    resolve: async (row, _, context) => diffOf(await withInput(context, row)),
  }),
}));
