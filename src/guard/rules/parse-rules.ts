import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';

export const MAX_RULES_BYTES = 256 * 1024;
export const RULE_ACTIONS = ['deny', 'ask', 'flag'] as const;

const oneOrMore = (element: z.ZodType<string>) =>
  z
    .preprocess(
      (value) => (typeof value === 'string' ? [value] : value),
      z.array(element, 'must be text or a list of texts').min(1, 'must not be an empty list'),
    )
    .optional();
const text = z
  .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') })
  .trim()
  .min(1, 'must not be empty');
const flag = text.regex(/^-\S+$/, 'must be an option, such as "-f" or "--force"');
const command = text.regex(/^[^-|&;<>][^|&;<>]*$/, 'must be one program and its subcommand, such as "git push"');
const usd = z.number('must be a number').positive('must be more than 0').optional();

const ruleSchema = z
  .strictObject({
    name: text.max(200),
    action: z.enum(RULE_ACTIONS, 'must be "deny", "ask" or "flag"'),
    /** Told to the model with a denial. */
    message: text.max(1000).optional(),
    command: oneOrMore(command),
    flags: oneOrMore(flag),
    except_flags: oneOrMore(flag),
    args: oneOrMore(text),
    path: oneOrMore(text),
    except_path: oneOrMore(text),
    access: z.enum(['read', 'write'], 'must be "read" or "write"').optional(),
    tool: oneOrMore(text),
    server: oneOrMore(text),
    project: oneOrMore(text),
  })
  .superRefine((rule, context) => {
    const needs = { flags: 'command', except_flags: 'command', args: 'command', except_path: 'path', access: 'path' };
    for (const [key, needed] of Object.entries(needs))
      if (key in rule && !(needed in rule))
        context.addIssue({ code: 'custom', path: [key], message: `needs ${needed}` });
    if (!(rule.command ?? rule.path ?? rule.tool ?? rule.server ?? rule.project))
      context.addIssue({ code: 'custom', message: 'needs one of command, path, tool, server and project' });
  });

const rulesSchema = z.strictObject({
  rule: z.array(ruleSchema, 'must be written as [[rule]]').default([]),
  limits: z
    .strictObject({
      session_usd: usd,
      daily_usd: usd,
      repeated_call: z.int('must be a whole number').min(2, 'must be 2 or more').optional(),
    })
    .default({}),
});

export type RuleSpec = z.infer<typeof ruleSchema> & { line: number };
export type Limits = z.infer<typeof rulesSchema>['limits'];
export interface RuleMistake {
  line: number;
  message: string;
}
export interface ParsedRules {
  rules: RuleSpec[];
  limits: Limits;
  /** With any of these, the text gives no rules and no limits. */
  mistakes: RuleMistake[];
}

export const refused = (...mistakes: RuleMistake[]): ParsedRules => ({ rules: [], limits: {}, mistakes });

/** The TOML reader keeps no positions, so a value is found again by its table's header and its key. */
function lineFinder(source: string) {
  const lines = source.split('\n').map((line) => line.replace(/["'\s]/g, ''));
  const ruleHeaders = lines.flatMap((line, index) => (line.startsWith('[[rule]]') ? [index] : []));
  return ([table, second, third]: PropertyKey[]): number => {
    const named = (line: string) => /^\[*([^\].=]*)/.exec(line)?.[1] === table;
    const header = (typeof second === 'number' ? ruleHeaders[second] : undefined) ?? lines.findIndex(named);
    const key = typeof second === 'number' ? third : second;
    for (let index = header + 1; key && index < lines.length && !lines[index]?.startsWith('['); index++)
      if (lines[index]?.startsWith(`${String(key)}=`)) return index + 1;
    return Math.max(header, 0) + 1;
  };
}

function mistakesIn(issue: z.core.$ZodIssue, lineOf: (path: PropertyKey[]) => number): RuleMistake[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ line: lineOf([...issue.path, key]), message: `${key} is not a known key` }));
  const key = issue.path.findLast((step) => typeof step === 'string');
  return [{ line: lineOf(issue.path), message: `${String(key)} ${issue.message}` }];
}

/** A project's file may set no daily limit, since that one stops other projects' sessions too. */
export function parseRules(source: string, { isProjectFile = false } = {}): ParsedRules {
  if (Buffer.byteLength(source) > MAX_RULES_BYTES)
    return refused({ line: 1, message: `the file is larger than ${MAX_RULES_BYTES / 1024} KiB` });
  let document: unknown;
  try {
    document = parse(source);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return refused({ line: error.line, message: error.message.split('\n')[0] ?? '' });
  }
  const lineOf = lineFinder(source);
  const { data, error } = rulesSchema.safeParse(document);
  if (error) return refused(...error.issues.flatMap((issue) => mistakesIn(issue, lineOf)));
  if (isProjectFile && data.limits.daily_usd !== undefined)
    return refused({ line: lineOf(['limits', 'daily_usd']), message: "daily_usd cannot be set in a project's rules" });
  const rules = data.rule.map((rule, index) => ({ ...rule, line: lineOf(['rule', index]) }));
  return { rules, limits: data.limits, mistakes: [] };
}

const SELECTING_KEYS = ['command', 'path', 'tool', 'server', 'project'] as const;
const draftSchema = rulesSchema.extend({ rule: z.array(z.record(z.string(), z.unknown())).default([]) });

/** All of a rule's keys must match, so with only its sound ones it matches all that it could have meant, and more. */
function widened(draft: Record<string, unknown>) {
  const sound = SELECTING_KEYS.filter((key) => key in draft && ruleSchema.shape[key].safeParse(draft[key]).success);
  return { name: 'unreadable', action: 'deny', ...Object.fromEntries(sound.map((key) => [key, draft[key]])) };
}

/** Of a text with mistakes: its limits, and rules that match all that it may mean to forbid. Undefined if that is unknown. */
export function reachOf(source: string): Omit<ParsedRules, 'mistakes'> | undefined {
  try {
    const { rule, limits } = draftSchema.parse(parse(source));
    const rules = rule
      .filter(({ action }) => action !== 'flag')
      .map((draft) => ({ ...(ruleSchema.safeParse(draft).data ?? ruleSchema.parse(widened(draft))), line: 1 }));
    return { rules, limits };
  } catch {
    return undefined;
  }
}
