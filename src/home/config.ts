import { join, resolve } from 'node:path';
import { z } from 'zod';
import { MAX_HOLD_SECONDS } from '../model/limits.ts';
import { isLoopback, isPrivateRoute } from '../model/loopback.ts';
import { Problem } from '../model/problem.ts';
import { type Home, userHome } from './home.ts';
import { readToml } from './read-toml.ts';

const folder = z
  .string()
  .regex(/^(~$|~?\/)/, 'must start with / or ~/')
  .transform((path) => resolve(path.startsWith('~') ? join(userHome(), path.slice(1)) : path));
const folders = z.array(folder).default([]);
const pattern = z.string().refine((source) => {
  try {
    return !new RegExp(source).test('');
  } catch {
    return false;
  }
}, 'must be a regular expression that does not match empty text');
const publicUrl = z.string().refine((text) => {
  const url = URL.parse(text);
  return url && isPrivateRoute(url) && url.href === `${url.origin}/`;
}, 'must be an https:// URL without a path, such as https://hookline.example.com');
const usdPerMillion = z.number().nonnegative();

const configSchema = z.strictObject({
  /** Run through the shell when a session needs a person, finishes or reaches a limit. */
  notify: z.string().optional(),
  /** Further client folders, beside the ones that the clients use by default. */
  folders: z.strictObject({ 'claude-code': folders, codex: folders }).prefault({}),
  privacy: z
    .strictObject({
      metadata_only: z.boolean().default(false),
      metadata_only_projects: folders,
      excluded_projects: folders,
      redact: z.array(pattern).default([]),
    })
    .prefault({}),
  prices: z
    .record(
      z.string(),
      z.strictObject({
        input: usdPerMillion,
        output: usdPerMillion,
        cache_read: usdPerMillion.optional(),
        cache_write: usdPerMillion.optional(),
        cache_write_1h: usdPerMillion.optional(),
      }),
    )
    .default({}),
  guard: z
    .strictObject({
      remote_approvals: z.boolean().default(false),
      hold_seconds: z.number().positive().max(MAX_HOLD_SECONDS).default(MAX_HOLD_SECONDS),
    })
    .prefault({}),
  server: z
    .strictObject({ listen: z.string().min(1).default('127.0.0.1'), public_url: publicUrl.optional() })
    .refine(
      ({ listen, public_url }) => isLoopback(listen) || public_url,
      'to listen beyond loopback, set public_url too',
    )
    .prefault({}),
  otlp: z
    .strictObject({
      endpoint: z.url({ protocol: /^https?$/ }),
      headers: z.record(z.string(), z.string()).default({}),
      content: z.boolean().default(false),
    })
    .refine(
      ({ endpoint, content }) => !content || !URL.canParse(endpoint) || isPrivateRoute(new URL(endpoint)),
      'content is sent only over https://, or to loopback',
    )
    .optional(),
  retention: z.strictObject({ days: z.int().positive().optional() }).prefault({}),
});
export type Config = z.infer<typeof configSchema>;

const TYPE_HINTS: Record<string, string> = {
  number: 'must be a number, without quotes',
  boolean: 'must be true or false, without quotes',
  string: 'must be text, in quotes',
  array: 'must be a list, such as ["one"]',
};

function wrongType({ code, input, expected }: z.core.$ZodRawIssue): string | undefined {
  if (code !== 'invalid_type') return;
  return input === undefined ? 'is missing' : TYPE_HINTS[String(expected)];
}

export function readConfig(home: Home): Config {
  const result = configSchema.safeParse(readToml(home.config), { error: wrongType });
  if (result.success) return result.data;
  const causes = result.error.issues.map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': '));
  throw new Problem('invalid', `${home.config}: ${causes.join('; ')}`);
}

/** For a hook, which must go on whatever the file holds. */
export function configOrDefault(home: Home): Config {
  try {
    return readConfig(home);
  } catch {
    return configSchema.parse({});
  }
}
