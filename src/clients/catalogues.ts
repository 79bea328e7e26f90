import type { Catalogue } from '../model/catalogue.ts';
import type { ClientName } from '../model/client.ts';
import type { Json } from '../model/json.ts';
import { claudeCodeCatalogue } from './claude-code/catalogue.ts';
import { codexCatalogue } from './codex/catalogue.ts';

export const catalogues: Record<ClientName, Catalogue> = { 'claude-code': claudeCodeCatalogue, codex: codexCatalogue };

type Known = typeof claudeCodeCatalogue | typeof codexCatalogue;
type KeysOf<T> = T extends unknown ? keyof T : never;
type ValuesOf<T> = T extends unknown ? T[keyof T] : never;
type LastName<Path> = Path extends `${string}.${infer Name}` ? Name : Path;

export type EventName = KeysOf<Known['events']>;
export type FieldName = LastName<KeysOf<Known['common'] | ValuesOf<Known['events']>['fields']>>;

/** Reading a name that no client sends is a compile error. The values are still unchecked. */
export type Payload = { [Name in FieldName]?: Json };
