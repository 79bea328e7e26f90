import { catalogues } from '../clients/catalogues.ts';
import type { JsonType } from '../model/catalogue.ts';
import type { JsonObject } from '../model/json.ts';
import type { Sighting } from '../model/sighting.ts';
import { type FieldRule, parentOf } from './field-rules.ts';
import { totalsOf } from './find-drift.ts';
import { observedFields } from './observed-contract.ts';

interface PayloadType {
  name: string;
  /** The name of the union of its client's types. */
  union: string;
  event: string;
  count: number;
  /** By level: '' for the top, then `effort`, `tool_calls[]` and so on. */
  levels: Map<string, [name: string, path: string, rule: FieldRule][]>;
}

const identifier = (text: string) => text.replaceAll(/[^A-Za-z0-9]/g, '');

function payloadTypes(sightings: Sighting[]): PayloadType[] {
  const groups = [...Map.groupBy(sightings, ({ client, event }) => `${client} ${event}`)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  const uses = new Map<string, number>();
  return groups.flatMap(([, seen]) => {
    if (!seen[0]) return [];
    const { client, event } = seen[0];
    const prefix = identifier(catalogues[client].title);
    const base = `${prefix}${identifier(event) || 'Unnamed'}Input`;
    uses.set(base, (uses.get(base) ?? 0) + 1);
    const fields = observedFields(seen);
    // A name may have a dot of its own.
    const levelOf = (path: string) => (fields.has(parentOf(path).replace(/\[\]$/, '')) ? parentOf(path) : '');
    const named = [...fields].map(([path, rule]): [string, string, FieldRule] => [
      path.slice(levelOf(path) ? levelOf(path).length + 1 : 0),
      path,
      rule,
    ]);
    const name = uses.get(base) === 1 ? base : `${base}${uses.get(base)}`;
    return {
      name,
      union: `${prefix}Payload`,
      event,
      count: totalsOf(seen),
      levels: Map.groupBy(named, ([, path]) => levelOf(path)),
    };
  });
}

function typeText(type: PayloadType, level: string, indent: string): string {
  const fields = type.levels.get(level);
  if (!fields) return level.endsWith('[]') ? 'unknown' : 'Record<string, unknown>';
  const inner = `${indent}  `;
  const one = (path: string, json: JsonType) => {
    if (path === 'hook_event_name' && json === 'string') return JSON.stringify(type.event);
    if (json === 'array') return `${typeText(type, `${path}[]`, inner)}[]`;
    return json === 'object' ? typeText(type, path || '.', inner) : json;
  };
  const lines = fields.map(([name, path, { types = [], required }]) => {
    const key = /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
    return `${inner}${key}${required ? '' : '?'}: ${types.map((json) => one(path, json)).join(' | ')};\n`;
  });
  return `{\n${lines.join('')}${indent}}`;
}

/** An interface for each client and event, and a union for each client that narrows on `hook_event_name`. */
export function typeScriptOf(sightings: Sighting[]): string {
  const types = payloadTypes(sightings);
  const interfaces = types.map(
    (type) =>
      `/** From ${type.count} payload${type.count === 1 ? '' : 's'}. */\nexport interface ${type.name} ${typeText(type, '', '')}`,
  );
  const unions = [...Map.groupBy(types, ({ union }) => union)].map(
    ([union, members]) => `export type ${union} =${members.map(({ name }) => `\n  | ${name}`).join('')};`,
  );
  const all = `export type HookPayload = ${[...new Set(types.map(({ union }) => union))].join(' | ')};`;
  return ['// Written by `hookline types` from the payloads that were seen.', ...interfaces, ...unions, all].join(
    '\n\n',
  );
}

function objectSchema(type: PayloadType, level: string): JsonObject {
  const fields = type.levels.get(level) ?? [];
  const schemaOf = (path: string, { types = [] }: FieldRule): JsonObject => {
    if (path === 'hook_event_name' && types.join() === 'string') return { const: type.event };
    const items = type.levels.has(`${path}[]`) ? { items: { type: 'object', ...objectSchema(type, `${path}[]`) } } : {};
    return {
      type: types.length === 1 ? types[0] : types,
      ...(path && type.levels.has(path) ? objectSchema(type, path) : {}),
      ...items,
    };
  };
  return {
    properties: Object.fromEntries(fields.map(([name, path, rule]) => [name, schemaOf(path, rule)])),
    required: fields.filter(([, , rule]) => rule.required).map(([name]) => name),
  };
}

export function jsonSchemaOf(sightings: Sighting[]): JsonObject {
  const types = payloadTypes(sightings);
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'HookPayload',
    anyOf: types.map(({ name }) => ({ $ref: `#/$defs/${name}` })),
    $defs: Object.fromEntries(types.map((type) => [type.name, { type: 'object', ...objectSchema(type, '') }])),
  };
}
