import type { JsonType } from './catalogue.ts';
import type { ClientName } from './client.ts';

export interface SeenField {
  path: string;
  /** `absent`: some elements of its list lack it. */
  types: (JsonType | 'absent')[];
}

/** The payloads of one client version and event that have the same fields with the same types. */
export interface Sighting {
  client: ClientName;
  version: string | null;
  event: string;
  fields: SeenField[];
  count: number;
  /** ISO 8601. Null for a log without times. */
  firstSeenAt: string | null;
  lastSeenAt: string | null;
  /** One of them as JSON, redacted and shortened. */
  example: string;
}
