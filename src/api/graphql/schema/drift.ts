import { compareVersions, sightingsOfVersion } from '../../../contract/compare-versions.ts';
import { parseFieldList } from '../../../contract/field-list.ts';
import { DRIFT_KINDS, type Drift, findDrift, firstSeenSince } from '../../../contract/find-drift.ts';
import type { Sightings } from '../../../contract/logged-sightings.ts';
import { storedSightings } from '../../../contract/stored-sightings.ts';
import type { SeenField, Sighting } from '../../../model/sighting.ts';
import { builder, enumOf } from '../builder.ts';

const SeenFieldRef = builder.objectRef<SeenField>('PayloadField').implement({
  fields: (t) => ({
    path: t.exposeString('path'),
    types: t.exposeStringList('types', {
      description: 'JSON types, and `absent` if some elements of its list lack it.',
    }),
  }),
});

const Seen = builder.interfaceRef<Omit<Sighting, 'fields'>>('Sighting').implement({
  fields: (t) => ({
    client: t.exposeString('client'),
    version: t.exposeString('version', { nullable: true }),
    event: t.exposeString('event'),
    count: t.expose('count', { type: 'Long' }),
    firstSeenAt: t.exposeString('firstSeenAt', { nullable: true }),
    lastSeenAt: t.exposeString('lastSeenAt', { nullable: true }),
    example: t.exposeString('example', { description: 'One such payload as JSON, redacted and shortened.' }),
  }),
});

const Shape = builder.objectRef<Sighting>('PayloadShape').implement({
  description: 'The payloads of one client version and event that have the same fields with the same types.',
  interfaces: [Seen],
  fields: (t) => ({ fields: t.field({ type: [SeenFieldRef], resolve: ({ fields }) => fields }) }),
});

const DriftKind = enumOf('DriftKind', DRIFT_KINDS);

const DriftRef = builder.objectRef<Drift>('Drift').implement({
  description: 'One way in which payloads differ from what was expected.',
  interfaces: [Seen],
  fields: (t) => ({
    kind: t.expose('kind', { type: DriftKind }),
    message: t.exposeString('message'),
    field: t.exposeString('field', { nullable: true }),
    renamedTo: t.exposeString('renamedTo', { nullable: true }),
    expectedType: t.exposeString('expectedType', { nullable: true }),
    actualType: t.exposeString('actualType', { nullable: true }),
    breaking: t.exposeBoolean('breaking', { description: 'A required field is missing, or a field has another type.' }),
    total: t.expose('total', { type: 'Long', description: 'All payloads of this client version and event.' }),
  }),
});

const Shapes = builder.objectRef<Sightings>('PayloadShapes').implement({
  fields: (t) => ({
    sightings: t.field({ type: [Shape], resolve: ({ sightings }) => sightings }),
    gaps: t.exposeStringList('gaps', { description: 'What could not be taken into account.' }),
  }),
});

builder.queryFields((t) => ({
  payloadShapes: t.field({ type: Shapes, resolve: (_, __, context) => storedSightings(context) }),
  drift: t.field({
    type: [DriftRef],
    description: 'How your hook payloads differ from the catalogue.',
    args: {
      since: t.arg({ type: 'Time', description: 'Only new drift: that which was first seen at or after this time.' }),
      fields: t.arg.string({ description: 'A field list as JSON, in place of the catalogue.' }),
    },
    async resolve(_, { since, fields }, context) {
      const drifts = findDrift((await storedSightings(context)).sightings, fields ? parseFieldList(fields) : undefined);
      return since ? firstSeenSince(drifts, since) : drifts;
    },
  }),
  driftBetween: t.field({
    type: [DriftRef],
    description: 'How the payloads of one client version differ from those of another.',
    args: { from: t.arg.string({ required: true }), to: t.arg.string({ required: true }) },
    async resolve(_, { from, to }, context) {
      const { sightings } = await storedSightings(context);
      return compareVersions(sightingsOfVersion(sightings, from), sightingsOfVersion(sightings, to));
    },
  }),
}));
