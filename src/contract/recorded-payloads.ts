import { CLIENT_NAMES, type ClientName } from '../model/client.ts';
import { readContent, type Scope } from '../query/access.ts';
import { columnText } from '../store/merge/batch.ts';

export interface RecordedPayload {
  client: ClientName;
  /** Where it comes from, for people. */
  source: string;
  /** JSON. */
  payload: string;
}

/** The newest payloads of this event that are stored as their client sent them. */
export async function recordedPayloads(
  scope: Scope,
  event: string,
  client: ClientName | undefined,
  limit: number,
): Promise<RecordedPayload[]> {
  const hooks = await scope.store.db
    .selectFrom('hooks')
    .innerJoin('shapes', (join) =>
      join.onRef('shapes.owner', '=', 'hooks.owner').onRef('shapes.key', '=', 'hooks.shape'),
    )
    .select(['hooks.owner', 'session', 'seq', 'stamp', 'client'])
    .where('hooks.owner', '=', scope.viewer.owner)
    .where('hooks.event', '=', columnText(event))
    .where('client', 'in', client ? [client] : CLIENT_NAMES)
    .orderBy('stamp', 'desc')
    .limit(limit)
    .execute();
  const items = await readContent(scope, hooks);
  return hooks.flatMap(({ client, stamp }, index) => {
    const item = items[index];
    return item && !(item instanceof Error)
      ? { client, source: `recorded ${new Date(stamp / 1000).toISOString()}`, payload: item.body }
      : [];
  });
}
