import type { z } from 'zod';
import { asObject, type JsonObject } from '../model/json.ts';
import { COMPUTED, type Fault, type HookResult } from '../model/verdict.ts';

export function parseAnswer(stdout: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(stdout));
  } catch {
    return undefined;
  }
}

export const isComputed = (value: unknown): boolean => typeof value === 'string' && value.includes(COMPUTED);

export function schemaFault(schema: z.ZodType, answer: JsonObject): Fault | undefined {
  for (const issue of schema.safeParse(answer, { reportInput: true }).error?.issues ?? []) {
    const name = issue.path.join('.');
    if (isComputed(issue.input)) continue;
    if (issue.code === 'unrecognized_keys') {
      const names = issue.keys.map((key) => [...issue.path, key].join('.')).join(', ');
      return { message: `the answer may not have ${names}`, fix: `Remove ${names}.` };
    }
    const expected =
      issue.code === 'invalid_value'
        ? issue.values.map((value) => JSON.stringify(value)).join(' or ')
        : `a value of type ${issue.code === 'invalid_type' ? issue.expected : 'that the client accepts'}`;
    const state = issue.input === undefined ? 'is missing' : `cannot be ${JSON.stringify(issue.input)}`;
    return { message: `${name} ${state}`, fix: `Set ${name} to ${expected}.` };
  }
}

export const exitFault = ({ exitCode }: HookResult): Fault =>
  exitCode === null
    ? { message: 'the hook timed out or was killed', fix: 'Make it faster, or raise its timeout.' }
    : {
        message: `the hook exited with code ${exitCode}`,
        fix: 'Exit with 0, or with 2 and a reason on stderr to block.',
      };

/** For output that is no JSON object: whether it was meant as one. */
export const brokenJsonFault = (stdout: string): Fault | undefined =>
  /\{\s*["']?\w+["']?\s*:/.test(stdout) && /^\s*\{|"(decision|continue|hookSpecificOutput)"\s*:/.test(stdout)
    ? { message: 'the output is not one valid JSON object', fix: 'Print the answer as JSON, and all else to stderr.' }
    : undefined;
