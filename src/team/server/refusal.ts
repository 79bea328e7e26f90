import { ZodError } from 'zod';
import { Problem } from '../../model/problem.ts';

/** Names the fault without quoting what was sent. Any other error is ours, and is thrown on. */
export function refusalFor(error: unknown): string {
  if (error instanceof ZodError) return `${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`;
  if (error instanceof Problem && error.kind !== 'unavailable') return error.message;
  throw error;
}
