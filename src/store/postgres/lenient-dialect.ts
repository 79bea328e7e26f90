import { PostgresDialect, PostgresQueryCompiler } from 'kysely';

/** Takes values as SQLite does, so that one query serves both engines. */
class LenientCompiler extends PostgresQueryCompiler {
  protected override appendValue(value: unknown): void {
    // A parameter gets its type from its place, so `at > $1` would refuse 1.5 and `select $1` would give text.
    if (typeof value === 'number') this.append(Number.isFinite(value) ? `(${value})` : `'${value}'::float8`);
    // No column holds a NUL, so a text with one must match nothing. As it is, it would be an error.
    else super.appendValue(typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value);
  }
}

export class LenientDialect extends PostgresDialect {
  override createQueryCompiler(): PostgresQueryCompiler {
    return new LenientCompiler();
  }
}
