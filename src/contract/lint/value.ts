import type { Json } from '../../model/json.ts';
import { COMPUTED } from '../../model/verdict.ts';
import type { Place } from './source.ts';

/** The events for which a piece of code can be reached. */
export type Events = ReadonlySet<string>;

export interface Read {
  path: string;
  place: Place;
  events: Events;
  /** Fields that stand in for this one, as in `a ?? b`. */
  fallbacks: string[];
  /** The field that the same variable held before. */
  replaces?: string;
}

export interface Literal {
  kind: 'literal';
  value: Json;
  /** Where an object was built, and for which events. */
  origin?: { place: Place; events: Events };
  /** It is one of several values that a variable may hold. */
  varies?: boolean;
}

export interface Test {
  kind: 'test';
  whenTrue: Events;
  whenFalse: Events;
}

export interface Callable {
  kind: 'function';
  call(args: Value[], named?: Map<string, Value>): Value;
}

/**
 * What is known of a value without running the code. `input` is the payload as text or as a stream; the `field` with
 * the path '' is the parsed payload; undefined could be anything.
 */
export type Value =
  | { kind: 'input' }
  | { kind: 'field'; path: string; reads: Read[]; alternatives?: string[] }
  | Literal
  | Test
  | Callable
  | undefined;

/** Code can double a value on every line, or put an object inside itself. Past these it counts as unknown. */
const MAX_TEXT_CHARACTERS = 64 * 1024;
const MAX_NODES = 1000;
const MAX_ALTERNATIVES = 16;

export const INPUT: Value = { kind: 'input' };
const PAYLOAD: Value = { kind: 'field', path: '', reads: [] };
export const literal = (value: Json): Literal => ({ kind: 'literal', value });
/** Unknown too, but certainly not the payload. */
export const FOREIGN = literal(COMPUTED);

export const jsonOf = (value: Value): Json => (value?.kind === 'literal' ? value.value : COMPUTED);

function jsonTextOf(json: Json): string {
  let nodes = 0;
  for (const open: unknown[] = [json]; open.length > 0;) {
    const next = open.pop();
    if (++nodes > MAX_NODES) return COMPUTED;
    if (typeof next === 'object' && next !== null) open.push(...Object.values(next).slice(0, MAX_NODES));
  }
  return JSON.stringify(json);
}

export function textOf(value: Value): string {
  const json = jsonOf(value);
  const text = typeof json === 'string' ? json : jsonTextOf(json);
  return text.length > MAX_TEXT_CHARACTERS ? COMPUTED : text;
}

export const isKnown = (text: string): boolean => !text.includes(COMPUTED);
export const isPayload = (value: Value): boolean =>
  value?.kind === 'input' || (value?.kind === 'field' && value.path === '');

export const parsed = (value: Value): Value => (isPayload(value) ? PAYLOAD : FOREIGN);

export function serialised(value: Value): Value {
  if (value?.kind === 'literal')
    return { ...value, value: value.value === COMPUTED ? COMPUTED : jsonTextOf(value.value) };
  return isPayload(value) ? INPUT : undefined;
}

export const elementOf = (value: Value): Value =>
  value?.kind === 'field'
    ? { ...value, path: `${value.path}[]` }
    : value?.kind === 'input' || value === FOREIGN
      ? value
      : undefined;

/** The pieces of a string, joined. */
export function concatenated(pieces: Value[]): Value {
  const solid = pieces.filter((piece) => textOf(piece).trim() !== '');
  if (solid.length === 1 && solid[0]?.kind !== 'literal') return solid[0];
  return literal(pieces.map(textOf).join(''));
}

/** `a or b`. Where both are fields, a hook is right as long as one of them exists. */
export function eitherOf(first: Value, second: Value): Value {
  if (first?.kind !== 'field' || second?.kind !== 'field')
    return [first, second].find((value) => value?.kind === 'field' || value?.kind === 'input');
  const reads = [...new Set([...first.reads.slice(-MAX_ALTERNATIVES), ...second.reads.slice(-MAX_ALTERNATIVES)])];
  const paths = [...(first.alternatives ?? [first.path]), ...(second.alternatives ?? [second.path])];
  const alternatives = [...new Set(paths)].slice(0, MAX_ALTERNATIVES);
  for (const read of reads) read.fallbacks = alternatives;
  return { ...first, reads, alternatives };
}

/** What a variable holds after one more assignment. A default such as `{}` does not hide the payload. */
export function reassigned(old: Value, next: Value): Value {
  if (old?.kind === 'field' && next?.kind === 'field') for (const read of next.reads) read.replaces = old.path;
  if (next?.kind !== 'literal') return next;
  if (next.value !== COMPUTED && (old?.kind === 'field' || old?.kind === 'input')) return old;
  // An empty value is a placeholder for one that some branch fills in.
  if (!next.value && next.value !== 0) return undefined;
  return next === FOREIGN ? next : { ...next, varies: true };
}
