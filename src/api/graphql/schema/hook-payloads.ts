import { type RecordedPayload, recordedPayloads } from '../../../contract/recorded-payloads.ts';
import { clientNamed } from '../../../model/client.ts';
import { Problem } from '../../../model/problem.ts';
import { pageOf } from '../../../query/page.ts';
import { parcelsOf } from '../../../record/committer.ts';
import { parsePayload } from '../../../record/normaliser.ts';
import { MAX_IMPORTED_HOOKS } from '../../../record/sorted-hook-log.ts';
import { builder } from '../builder.ts';

const MAX_TIME_MS = Date.UTC(2200, 0);

const Recorded = builder.objectRef<RecordedPayload>('RecordedPayload').implement({
  fields: (t) => ({
    client: t.exposeString('client'),
    source: t.exposeString('source'),
    payload: t.exposeString('payload'),
  }),
});

builder.queryField('recordedPayloads', (t) =>
  t.field({
    type: [Recorded],
    description: 'Your newest whole payloads of one event, to try a hook on.',
    args: { event: t.arg.string({ required: true }), client: t.arg.string(), limit: t.arg.int({ defaultValue: 5 }) },
    resolve: (_, { event, client, limit }, context) =>
      recordedPayloads(context, event, client ? clientNamed(client) : undefined, pageOf({ limit }).limit),
  }),
);

const LoggedHook = builder.inputType('LoggedHook', {
  fields: (t) => ({
    key: t.string({ required: true, description: 'An event with a key that was imported before is passed over.' }),
    at: t.float({ required: true, description: 'Milliseconds since 1970.' }),
    client: t.string({ required: true }),
    version: t.string(),
    payload: t.string({ required: true }),
  }),
});

builder.mutationField('importHooks', (t) =>
  t.int({
    description: `Stores up to ${MAX_IMPORTED_HOOKS} past events, which no guard sees. Returns how many were new.`,
    args: {
      hooks: t.arg({ type: [LoggedHook], required: true }),
      last: t.arg.boolean({ description: 'Return only when all is searchable.' }),
    },
    async resolve(_, { hooks, last }, { services: { intake, housekeeper }, store, viewer, caller }) {
      if (hooks.length > MAX_IMPORTED_HOOKS)
        throw new Problem('too_large', `Send at most ${MAX_IMPORTED_HOOKS} events at a time.`);
      const records = hooks.flatMap(({ key, at, client, version, payload: text }) => {
        if (!(at > 0 && at < MAX_TIME_MS)) throw new Problem('invalid', '`at` must be in milliseconds since 1970.');
        // The id is readable on disk, so it is a keyed hash.
        const id = `log-${[key, `${key}.`].map((half) => store.sealer.fingerprint(half).toString(36)).join('-')}`;
        const event = { id, at, client: clientNamed(client), origin: { version: version ?? undefined }, text };
        return intake.normalise(event, parsePayload(text), caller.isLocal);
      });
      const stored = await intake.commit(viewer.owner, parcelsOf(records));
      if (last) await housekeeper.indexAll();
      return stored.placed.filter(({ record }) => record.hook).length;
    },
  }),
);
