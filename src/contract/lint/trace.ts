/**
 * Lint walks a hook's code without running it, follows the payload from stdin through variables and functions, and
 * notes here which fields are read and which answers are printed, each with the events that can reach it. What it
 * cannot follow becomes unknown, and nothing unknown is ever a finding: a miss costs less than a false alarm.
 */
import { asObject } from '../../model/json.ts';
import type { Fault } from '../../model/verdict.ts';
import type { Place } from './source.ts';
import { type Events, FOREIGN, isKnown, jsonOf, literal, type Read, type Test, type Value } from './value.ts';

export interface Output {
  stdout: string;
  exitCode: number;
  place: Place;
  events: Events;
}

const NONE: Events = new Set();
/** Bounds the work on code that calls the same functions over and over. */
const MAX_VISITS_PER_FUNCTION = 32;

export class Trace {
  readonly reads: Read[] = [];
  /** Reads of values whose origin is unknown. */
  readonly guesses: Read[] = [];
  readonly written = new Set<string>();
  readonly outputs: Output[] = [];
  readonly unrunnable: (Fault & { place: Place })[] = [];
  /** The text of each script that was read, by its path. */
  readonly scripts = new Map<string, string>();
  readonly #visits = new Map<string, number>();
  #lastOutput?: Output;
  /** The hook can tell its events apart, perhaps in a way that was not followed. */
  dispatches = false;
  /** An argument may pick one of several jobs, in a way that was not followed. */
  takesMode = false;
  checksStopFlag = false;
  mayWriteErrors = false;

  constructor(public events: Events) {}

  mayVisit(key: string): boolean {
    const visits = (this.#visits.get(key) ?? 0) + 1;
    this.#visits.set(key, visits);
    return visits <= MAX_VISITS_PER_FUNCTION;
  }

  /** Takes note of a name or string in the code, which a comment is not. */
  mention(text: string): void {
    if (text.includes('stop_hook_active')) this.checksStopFlag = true;
    if (text.includes('hook_event_name')) this.dispatches = true;
  }

  member(owner: Value, name: string, place: Place): Value {
    if (!isKnown(name)) return undefined;
    if (owner?.kind === 'literal')
      return owner === FOREIGN ? owner : literal(asObject(owner.value)?.[name] ?? FOREIGN.value);
    const path = owner?.kind === 'field' && owner.path ? `${owner.path}.${name}` : name;
    const read: Read = { path, place, events: this.events, fallbacks: [] };
    if (owner === undefined) this.guesses.push(read);
    if (owner?.kind !== 'field') return undefined;
    this.reads.push(read);
    return { kind: 'field', path, reads: [...owner.reads, read] };
  }

  /** Whether `subject` is one of `options`. */
  isAmong(subject: Value, options: Value[]): Value {
    const values = options.map(jsonOf);
    if (values.some((value) => typeof value !== 'string' || !isKnown(value))) return undefined;
    if (subject?.kind === 'field' && subject.path === 'hook_event_name') {
      const named = new Set(values.map(String));
      return { kind: 'test', whenTrue: this.events.intersection(named), whenFalse: this.events.difference(named) };
    }
    if (subject?.kind !== 'literal' || subject.varies || typeof subject.value !== 'string' || !isKnown(subject.value))
      return;
    const holds = values.includes(subject.value);
    return { kind: 'test', whenTrue: holds ? this.events : NONE, whenFalse: holds ? NONE : this.events };
  }

  equals(a: Value, b: Value): Value {
    return a?.kind === 'literal' && b?.kind === 'field' ? this.isAmong(b, [a]) : this.isAmong(a, [b]);
  }

  #asTest(value: Value): Test {
    if (value?.kind === 'test') return value;
    const isEmpty = value?.kind === 'literal' && !value.value;
    return { kind: 'test', whenTrue: isEmpty ? NONE : this.events, whenFalse: this.events };
  }

  not(value: Value): Test {
    const { whenTrue, whenFalse } = this.#asTest(value);
    return { kind: 'test', whenTrue: whenFalse, whenFalse: whenTrue };
  }

  /** `first && second`, where the second runs only if the first holds. */
  and(first: Value, second: () => Value): Test {
    const left = this.#asTest(first);
    this.#lastOutput = undefined;
    const before = this.events;
    this.events = before.intersection(left.whenTrue);
    const right = this.#asTest(second());
    const whenTrue = right.whenTrue.intersection(this.events);
    const whenFalse = right.whenFalse.intersection(this.events).union(before.intersection(left.whenFalse));
    this.events = whenTrue.union(whenFalse);
    this.#lastOutput = undefined;
    return { kind: 'test', whenTrue, whenFalse };
  }

  or(first: Value, second: () => Value): Test {
    return this.not(this.and(this.not(first), () => this.not(second())));
  }

  /** Walks both sides. Afterwards, the events that neither side ended go on. */
  branch(condition: Value, whenTrue: () => void, whenFalse: () => void): void {
    const test = this.#asTest(condition);
    const before = this.events;
    const remaining = (events: Events, walk: () => void) => {
      this.events = before.intersection(events);
      walk();
      this.#lastOutput = undefined;
      return this.events;
    };
    this.#lastOutput = undefined;
    this.events = remaining(test.whenTrue, whenTrue).union(remaining(test.whenFalse, whenFalse));
  }

  /** For code whose early exits say nothing about what follows it: a loop, a function, a `try`. */
  apart<Result>(walk: () => Result): Result {
    const before = this.events;
    try {
      return walk();
    } finally {
      this.events = before;
      this.#lastOutput = undefined;
    }
  }

  leave(): void {
    this.events = NONE;
  }

  print(value: Value, place: Place): void {
    if (value?.kind !== 'literal' || typeof value.value !== 'string') return;
    const events = value.origin?.events.intersection(this.events) ?? this.events;
    this.#lastOutput = { stdout: value.value, exitCode: 0, place: value.origin?.place ?? place, events };
    this.outputs.push(this.#lastOutput);
  }

  exit(code: Value, place: Place): void {
    const exitCode = Number(jsonOf(code));
    if (exitCode > 0 && this.#lastOutput?.stdout.trimStart().startsWith('{')) this.#lastOutput.exitCode = exitCode;
    if (exitCode === 2) this.outputs.push({ stdout: '', exitCode, place, events: this.events });
    this.leave();
  }
}
