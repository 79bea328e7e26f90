import { Problem } from '../model/problem.ts';
import type { DaemonClient } from './daemon-client.ts';

/** These fields of the session that `name` is the id, the start or the end of. */
export async function querySession<Fields>(daemon: DaemonClient, name: string, fields: string): Promise<Fields> {
  const { session } = await daemon.query<{ session: Fields | null }>(
    `query ($name: ID!) { session(id: $name) { ${fields} } }`,
    { name },
  );
  if (!session)
    throw new Problem(
      'not_found',
      `No session has an id that is, starts with or ends with "${name}". \`hookline sessions\` lists them.`,
    );
  return session;
}
