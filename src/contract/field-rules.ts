import type { Catalogue, JsonType } from '../model/catalogue.ts';
import { similarName } from '../model/similar-name.ts';

export interface FieldRule {
  /** Undefined: any type. */
  types?: JsonType[];
  /** For a nested field: wherever its parent is. */
  required: boolean;
}

export interface EventRules {
  fields: Map<string, FieldRule>;
  wrongNames: Map<string, string>;
}

/** What payloads are held against, by event. */
export type Contract = Map<string, EventRules>;

export function ruleOf(notation: string): FieldRule {
  const types = notation.replace(/\?$/, '');
  return { types: types === 'any' ? undefined : (types.split('|') as JsonType[]), required: types === notation };
}

export const contractOf = ({ common, events }: Catalogue): Contract =>
  new Map(
    Object.entries(events).map(([name, event]) => [
      name,
      {
        fields: new Map(Object.entries({ ...common, ...event.fields }).map(([path, field]) => [path, ruleOf(field)])),
        wrongNames: new Map(Object.entries(event.wrongNames ?? {})),
      },
    ]),
  );

/** `effort` for `effort.level`, `tool_calls[]` for `tool_calls[].tool_name`, and '' at the top. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('.')));

/** Whether the rules say what lies at this path's level. They leave the inside of `tool_input` open, for one. */
export function describesLevelOf({ fields }: EventRules, path: string): boolean {
  const parent = parentOf(path);
  return parent === '' || fields.keys().some((known) => parentOf(known) === parent);
}

/** The field that someone who reads this name probably wants. */
export const meantField = (rules: EventRules, path: string): string | undefined =>
  rules.wrongNames.get(path) ?? similarName(path, rules.fields.keys());
