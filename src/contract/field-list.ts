import { lineAt, nodeAt, parseSettings } from '../home/settings-json.ts';
import { type Catalogue, JSON_TYPES } from '../model/catalogue.ts';
import { asObject, type Json } from '../model/json.ts';
import { Problem } from '../model/problem.ts';
import { type Contract, type FieldRule, ruleOf } from './field-rules.ts';

const TYPE = `(${JSON_TYPES.join('|')})`;
const NOTATION = new RegExp(`^(any|${TYPE}(\\|${TYPE})*)\\??$`);
const COMMON = 'common';

/**
 * A user's own account of the payloads: by event, a list of names or an object of names and types, with a final `?` on
 * what is optional. Without a `common` entry, the catalogue's common fields are allowed everywhere.
 */
export function parseFieldList(text: string): (catalogue: Catalogue) => Contract {
  const list = parseSettings(text, 'the field list cannot be read');
  function rulesOf(event: string, entry: Json | undefined): [string, FieldRule][] {
    const named = (name: Json): [string, Json] =>
      typeof name === 'string' ? [name.replace(/\?$/, ''), name.endsWith('?') ? 'any?' : 'any'] : ['', null];
    const fields = Array.isArray(entry) ? entry.map(named) : Object.entries(asObject(entry) ?? { '': null });
    return fields.map(([path, notation]) => {
      if (typeof notation === 'string' && NOTATION.test(notation)) return [path, ruleOf(notation)];
      const cause = path
        ? `${event}.${path} needs a type such as "string", "number?" or "object|null"`
        : `${event} needs a list of field names, or an object of names and types`;
      throw new Problem('invalid', `line ${lineAt(text, nodeAt(text, [event]).offset)}: ${cause}`);
    });
  }
  const events = new Map(Object.entries(list).map(([event, entry]) => [event, rulesOf(event, entry)]));
  const common = events.get(COMMON);
  events.delete(COMMON);
  if (events.size === 0) throw new Problem('invalid', 'it names no event');

  return (catalogue) => {
    const allowed =
      common ??
      Object.keys(catalogue.common)
        .filter((path) => !path.includes('.'))
        .map((path) => [path, ruleOf('any?')] as const);
    const known = new Map(Object.entries(catalogue.events));
    return new Map(
      [...events].map(([event, own]) => [
        event,
        {
          fields: new Map([...allowed, ...own]),
          wrongNames: new Map(Object.entries(known.get(event)?.wrongNames ?? {})),
        },
      ]),
    );
  };
}
