import { mkdirSync, rmSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextIfPresent, writeAtomically } from '../../home/files.ts';
import { type Home, userHome } from '../../home/home.ts';
import { log } from '../../home/log.ts';
import { type Stat, statNow } from '../../home/stat-this-turn.ts';
import { codeOf, messageOf } from '../../model/problem.ts';
import { compileRule, type Rule } from './compile-rule.ts';
import {
  type Limits,
  MAX_RULES_BYTES,
  type ParsedRules,
  parseRules,
  type RuleMistake,
  reachOf,
  refused,
} from './parse-rules.ts';

const MAX_FILES_KEPT = 1000;

export interface RuleFile {
  path: string;
  /** The version that is in force. */
  text: string;
  /** Those in force: with mistakes in the file, the last good ones. */
  rules: Rule[];
  limits: Limits;
  mistakes: RuleMistake[];
  /** It has mistakes, and no good version was ever seen, so calls that it might forbid are denied. */
  isUnusable: boolean;
  /** Of an unusable file: these match all such calls. Undefined when that could be any call. */
  reach?: Rule[];
}

export const projectRulesPath = (project: string): string => join(project, '.hookline/rules.toml');

export const describeMistake = (path: string, { line, message }: RuleMistake): string =>
  `${path}, line ${line}: ${message}`;

/** The lowest value of each limit, which is how a project can tighten them and never loosen them. */
export function limitsOf(files: RuleFile[]): Limits {
  const lowest = (key: keyof Limits) => {
    const values = files.flatMap(({ limits }) => limits[key] ?? []);
    return values.length > 0 ? Math.min(...values) : undefined;
  };
  return { session_usd: lowest('session_usd'), daily_usd: lowest('daily_usd'), repeated_call: lowest('repeated_call') };
}

function statIfPresent(path: string, statOf: Stat): Stats | undefined {
  try {
    return statOf(path);
  } catch (error) {
    // A folder that cannot be entered, or a file in a folder's place, holds no rules.
    if (!['ENOTDIR', 'EACCES', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE'].includes(codeOf(error) ?? ''))
      throw error;
  }
}

/**
 * The rule files as they are at this moment: each question costs one `stat` a file, so an edit applies to the very next
 * call. A copy of each good version is kept in the guard's folder, for other processes and later ones to fall back on.
 */
export class Rulebook {
  private readonly known = new Map<string, { stamp: string; file: RuleFile | undefined }>();

  constructor(
    private readonly home: Home,
    private readonly onChange?: (file: RuleFile | undefined) => void,
    private readonly statOf = statNow,
  ) {}

  /** The user's file and the project's, where they exist. Name only a project that lies on this machine. */
  filesFor(project?: string): RuleFile[] {
    const own = project?.startsWith('/') ? projectRulesPath(project) : this.home.rules;
    const paths = own === this.home.rules ? [own] : [this.home.rules, own];
    return paths.flatMap((path) => this.current(path) ?? []);
  }

  private current(path: string): RuleFile | undefined {
    const stats = statIfPresent(path, this.statOf);
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
    const known = this.known.get(path);
    if (known?.stamp === stamp) return known.file;

    const file = stats && this.load(path, stats, known?.file);
    if (!stats) this.keepCopy(path, undefined);
    if (this.known.size >= MAX_FILES_KEPT) this.known.clear();
    this.known.set(path, { stamp, file });
    if (file ?? known?.file) this.onChange?.(file);
    return file;
  }

  private load(path: string, stats: Stats, before: RuleFile | undefined): RuleFile {
    const isProjectFile = path !== this.home.rules;
    const compiled = ({ rules, limits }: Omit<ParsedRules, 'mistakes'>) => ({
      rules: rules.map((rule) => compileRule(rule, userHome())),
      limits,
    });
    let parsed: ParsedRules;
    let text = '';
    try {
      if (!stats.isFile() || stats.size > MAX_RULES_BYTES)
        throw new Error(`it must be a plain file of at most ${MAX_RULES_BYTES / 1024} KiB`);
      text = readTextIfPresent(path) ?? '';
      parsed = parseRules(text, { isProjectFile });
      if (parsed.mistakes.length === 0) this.keepCopy(path, text);
    } catch (error) {
      parsed = refused({ line: 1, message: messageOf(error) });
    }
    const { mistakes } = parsed;
    if (mistakes.length === 0) return { path, text, ...compiled(parsed), mistakes, isUnusable: false };

    const copy = readTextIfPresent(this.copyPath(path));
    if (copy === undefined && before?.isUnusable === false) return { ...before, mistakes };
    const lastGood = copy === undefined ? parsed : parseRules(copy, { isProjectFile });
    if (lastGood.mistakes.length === 0)
      return { path, text: copy ?? '', ...compiled(lastGood), mistakes, isUnusable: false };

    // No text means that the file could not be read at all.
    const meant = text === '' ? undefined : reachOf(text);
    const limits = { ...meant?.limits, ...(isProjectFile && { daily_usd: undefined }) };
    return { path, text: '', rules: [], limits, mistakes, isUnusable: true, reach: meant && compiled(meant).rules };
  }

  private copyPath(path: string): string {
    return join(this.home.guard, 'rules', `${Bun.hash(path).toString(36)}.toml`);
  }

  private keepCopy(path: string, source: string | undefined): void {
    const copy = this.copyPath(path);
    try {
      if (readTextIfPresent(copy) === source) return;
      mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
      if (source === undefined) rmSync(copy);
      else writeAtomically(copy, source);
    } catch (error) {
      log(this.home, `Could not keep a copy of ${path}: ${messageOf(error)}`);
    }
  }
}
