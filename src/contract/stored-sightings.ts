import { fieldsOf } from '../clients/payload-shape.ts';
import type { Sighting } from '../model/sighting.ts';
import { readContent, type Scope } from '../query/access.ts';
import { talliesOf } from '../query/tallies.ts';
import { MAX_SHAPES_PER_VERSION, OVERFLOW_SHAPE } from '../store/merge/shapes.ts';
import { exampleOf } from './example-of.ts';
import type { Sightings } from './logged-sightings.ts';

const MAX_SIGHTINGS = 5000;
/** Over all of them, which keeps the answer within what one GraphQL operation may return. */
const MAX_FIELDS = 80_000;

/** The shape's own times are where to look. Its first or last hook may have been forgotten since. */
function shapesWithEnds({ store: { db }, viewer }: Scope) {
  return db
    .selectFrom('shapes')
    .where('shapes.owner', '=', viewer.owner)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('tallies')
          .select('count')
          .whereRef('tallies.owner', '=', 'shapes.owner')
          .where('kind', '=', 'shapes')
          .where('name', '=', '')
          .where('detail', '=', '')
          .whereRef('slot', '=', 'shapes.key')
          .where('count', '>', 0),
      ),
    )
    .select(['owner', 'key', 'form', 'client', 'version', 'event'])
    .select(({ selectFrom }) => {
      const hooks = selectFrom('hooks')
        .whereRef('hooks.owner', '=', 'shapes.owner')
        .whereRef('hooks.event', '=', 'shapes.event')
        .whereRef('stamp', '>=', 'first_stamp')
        .whereRef('stamp', '<=', 'last_stamp')
        .whereRef('shape', '=', 'shapes.key')
        .limit(1);
      const latest = hooks.orderBy('stamp', 'desc');
      return [
        hooks.orderBy('stamp').select('stamp').as('first'),
        latest.select('stamp').as('last'),
        latest.select('hooks.id').as('hook'),
      ];
    })
    .orderBy('last_stamp', 'desc')
    .limit(MAX_SIGHTINGS + 1)
    .execute();
}

const timeOf = (stamp: number | null) => (stamp === null ? null : new Date(stamp / 1000).toISOString());

/** The viewer's own shapes. It reads one payload for each, and scans nothing. */
export async function storedSightings(scope: Scope): Promise<Sightings> {
  const { owner } = scope.viewer;
  const found = await shapesWithEnds(scope);
  const shapes = found.slice(0, MAX_SIGHTINGS);
  const tallies = (await talliesOf(scope, 'shapes')).filter((tally) => tally.owner === owner);
  const counts = new Map(tallies.map(({ slot, count }) => [slot, count]));

  // Versions that send the same fields share the newest example.
  const newest = [...Map.groupBy(shapes, ({ form }) => form)].map(([form, [first]]) => ({
    form,
    id: first?.hook ?? '',
  }));
  const query = scope.store.db.selectFrom('hooks').select(['id', 'owner', 'session', 'seq']).where('owner', '=', owner);
  const hooks = new Map(
    (await query.where('id', 'in', ['', ...newest.map(({ id }) => id)]).execute()).map((hook) => [hook.id, hook]),
  );
  const items = await readContent(
    scope,
    newest.map(({ id }) => hooks.get(id)),
  );
  const gaps = new Set<string>();
  const forms = new Map<number, Pick<Sighting, 'fields' | 'example'>>();
  for (const [index, { form }] of newest.entries()) {
    const item = items[index];
    if (item instanceof Error) gaps.add(item.message);
    else if (item) {
      const payload = JSON.parse(item.body);
      forms.set(form, { fields: fieldsOf(payload), example: exampleOf(payload) });
    }
  }

  const overflow = counts.get(OVERFLOW_SHAPE);
  if (overflow)
    gaps.add(
      `${overflow} payloads were left out, past the limit of ${MAX_SHAPES_PER_VERSION} shapes for one client version.`,
    );
  const sightings = shapes.flatMap(({ key, form, client, version, event, first, last }) => {
    const content = forms.get(form);
    const times = { firstSeenAt: timeOf(first), lastSeenAt: timeOf(last) };
    return content
      ? { client, version: version || null, event, count: counts.get(key) ?? 0, ...times, ...content }
      : [];
  });
  let room = MAX_FIELDS;
  const kept = sightings.filter(({ fields }) => {
    room -= fields.length;
    return room >= 0;
  });
  if (found.length > shapes.length || room < 0) gaps.add(`Only the ${kept.length} most recent shapes were looked at.`);
  return { sightings: kept, gaps: [...gaps] };
}
