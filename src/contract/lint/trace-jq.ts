// Reads the part of jq that hooks use. At anything else it stops, and keeps what it has found so far.
import type { JsonObject } from '../../model/json.ts';
import { COMPUTED } from '../../model/verdict.ts';
import type { Source } from './source.ts';
import type { Trace } from './trace.ts';
import { eitherOf, elementOf, FOREIGN, jsonOf, literal, textOf, type Value } from './value.ts';

const SPACE = /(?:\s|#.*)*/y;
const NAME = /[A-Za-z_]\w*/y;
const OPERATOR = /\/\/=?|[=!<>]=|[|+\-*/%]=|[=<>+\-*/%]|(?:and|or)\b/y;
const STRING_PIECE = /(?:[^"\\]|\\[^(])*/y;
/** Their arguments are given the same input as they are, and their result is that input. */
const KEEPS_INPUT = new Set(['select', 'debug', 'values', 'objects']);
/** Their arguments are about something else than their input, or name a field without reading it. */
const OTHER_INPUT = /^(del|path|with_entries|map_values|walk|recurse|\w+_by|any|all|g?sub)$/;

class Unsupported extends Error {}

class JqTracer {
  #at = 0;

  constructor(
    readonly trace: Trace,
    readonly source: Source,
    readonly variables: Map<string, Value>,
  ) {}

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const [text] = pattern.exec(this.source.text) ?? [];
    this.#at += text?.length ?? 0;
    return text;
  }

  take(pattern: RegExp): string | undefined {
    this.#match(SPACE);
    return this.#match(pattern);
  }

  need(pattern: RegExp): string {
    const text = this.take(pattern);
    if (text === undefined) throw new Unsupported();
    return text;
  }

  #member(owner: Value, name: string): Value {
    this.trace.mention(name);
    return this.trace.member(owner, name, this.source.placeAt(this.#at));
  }

  pipe(input: Value, commas = true): Value {
    let value = this.#operation(input);
    while (commas && this.take(/,/y)) {
      this.#operation(input);
      value = FOREIGN;
    }
    if (this.take(/as\s+\$/y)) {
      this.variables.set(this.need(NAME), value);
      value = input;
    }
    return this.take(/\|/y) ? this.pipe(value ?? FOREIGN, commas) : value;
  }

  #operation(input: Value): Value {
    const { trace } = this;
    const firstRead = trace.reads.length;
    let value = this.#path(input);
    for (let operator = this.take(OPERATOR); operator; operator = this.take(OPERATOR)) {
      if (operator === 'and' || operator === 'or') return trace[operator](value, () => this.#operation(input));
      if (/^[^=!<>]*=$/.test(operator)) {
        for (const { path } of trace.reads.splice(firstRead)) trace.written.add(path);
        this.#operation(operator === '|=' ? FOREIGN : input);
        return FOREIGN;
      }
      const right = this.#path(input);
      if (operator === '//') value = eitherOf(value, right);
      else if (operator === '==') value = trace.equals(value, right);
      else value = operator === '!=' ? trace.not(trace.equals(value, right)) : FOREIGN;
    }
    return value;
  }

  #path(input: Value): Value {
    let value = this.take(/(?=\.[A-Za-z_"])/y) === undefined ? this.#term(input) : input;
    for (;;) {
      if (this.take(/\."/y)) value = this.#member(value, textOf(this.#string(input)));
      else if (this.take(/\.(?=[A-Za-z_])/y)) value = this.#member(value, this.need(NAME));
      else if (this.take(/\.?\[\s*-?\d*\s*\]/y)) value = elementOf(value);
      else if (this.take(/\.?\[[-\d\s]*:[-\d\s]*\]|\?/y)) continue;
      else if (this.take(/\.?\[/y)) value = this.#member(value, textOf(this.#closed(input, /\]/y)));
      else return value;
    }
  }

  #closed(input: Value, end: RegExp): Value {
    const value = this.pipe(input);
    this.need(end);
    return value;
  }

  #term(input: Value): Value {
    if (this.take(/\.\./y) || this.take(/\[\s*\]/y)) return FOREIGN;
    if (this.take(/\./y)) return input;
    if (this.take(/(@\w+\s*)?"/y)) return this.#string(input);
    if (this.take(/\$/y)) return this.variables.get(this.need(NAME)) ?? FOREIGN;
    if (this.take(/\(/y)) return this.#closed(input, /\)/y);
    if (this.take(/\{/y)) return this.#object(input);
    if (this.take(/if\b/y)) return this.#condition(input);
    if (this.take(/\[/y)) {
      this.#closed(input, /\]/y);
      return FOREIGN;
    }
    if (this.take(/try\b/y)) {
      const value = this.#path(input);
      if (this.take(/catch\b/y)) this.#path(FOREIGN);
      return value;
    }
    const constant = this.take(/-?\d+(\.\d+)?|(true|false|null)\b/y);
    return constant
      ? literal(/\d/.test(constant) ? Number(constant) : JSON.parse(constant))
      : this.#call(this.need(/(?!(def|reduce|foreach|label)\b)@?\w+/y), input);
  }

  #call(name: string, input: Value): Value {
    const subject = name === 'map' ? elementOf(input) : OTHER_INPUT.test(name) ? FOREIGN : input;
    const args: Value[] = [];
    if (this.take(/\(/y)) {
      do args.push(this.pipe(subject));
      while (this.take(/;/y));
      this.need(/\)/y);
    }
    if (name === 'has') this.#member(input, textOf(args[0]));
    if (name === 'select')
      this.trace.branch(
        args[0],
        () => {},
        () => this.trace.leave(),
      );
    if (name === 'not') return this.trace.not(input);
    if (name === 'first' || name === 'last') return args[0] ?? elementOf(input);
    return KEEPS_INPUT.has(name) || (name === 'del' && input?.kind === 'field') ? input : FOREIGN;
  }

  #condition(input: Value): Value {
    const test = this.#closed(input, /then\b/y);
    const results: Value[] = [];
    this.trace.branch(
      test,
      () => results.push(this.pipe(input)),
      () => {
        if (this.take(/elif\b/y)) results.push(this.#condition(input));
        else if (this.take(/else\b/y)) results.push(this.#closed(input, /end\b/y));
        else this.need(/end\b/y);
      },
    );
    const [whenTrue, whenFalse] = results;
    if (whenTrue?.kind === 'field') return eitherOf(whenTrue, whenFalse);
    return results.find((result) => result?.kind === 'literal' && result.origin) ?? FOREIGN;
  }

  #string(input: Value): Value {
    let text = '';
    for (;;) {
      text += this.#match(STRING_PIECE)?.replaceAll(/\\(["\\])/g, '$1');
      if (this.#match(/"/y)) return literal(text);
      this.need(/\\\(/y);
      this.#closed(input, /\)/y);
      text += COMPUTED;
    }
  }

  #object(input: Value): Value {
    const origin = { place: this.source.placeAt(this.#at), events: this.trace.events };
    const value: JsonObject = {};
    while (!this.take(/\}/y)) {
      const variable = this.take(/\$\w+/y)?.slice(1);
      const key = variable ?? (this.take(/"/y) ? textOf(this.#string(input)) : this.need(NAME));
      if (this.take(/:/y)) value[key] = jsonOf(this.pipe(input, false));
      else value[key] = jsonOf(variable ? this.variables.get(variable) : this.#member(input, key));
      this.take(/,/y);
    }
    return { ...literal(value), origin };
  }
}

/** Returns what the filter gives for this input. */
export function traceJq(trace: Trace, source: Source, input: Value, variables: Map<string, Value>): Value {
  const tracer = new JqTracer(trace, source, variables);
  try {
    return trace.apart(() => {
      const value = tracer.pipe(input);
      tracer.need(/$/y);
      return value;
    });
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    trace.mention(source.text);
  }
}
