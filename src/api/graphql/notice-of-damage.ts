import { Problem } from '../../model/problem.ts';

/** Stands in for the text of a damaged block in a field that cannot be null, where an error would void the whole list. */
export function noticeOfDamage(error: unknown): string {
  if (error instanceof Problem && error.kind === 'unavailable') return `[${error.message}]`;
  throw error;
}
