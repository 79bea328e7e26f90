import { reassigned, type Value } from './value.ts';

export class Scope {
  readonly #values = new Map<string, Value>();

  /** `results` collects what the enclosing function returns. */
  constructor(
    readonly parent?: Scope,
    readonly results: Value[] = parent?.results ?? [],
  ) {}

  holderOf(name: string): Map<string, Value> | undefined {
    return this.#values.has(name) ? this.#values : this.parent?.holderOf(name);
  }

  get(name: string): Value {
    return this.holderOf(name)?.get(name);
  }

  define(name: string, value: Value): void {
    this.#values.set(name, value);
  }

  /** With `outward`, a variable of an enclosing scope is changed rather than hidden. */
  assign(name: string, value: Value, outward: boolean): void {
    const values = (outward && this.holderOf(name)) || this.#values;
    values.set(name, reassigned(values.get(name), value));
  }
}
