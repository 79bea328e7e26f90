import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { messageOf, Problem, type ProblemKind } from '../model/problem.ts';
import { isOutage } from '../store/outage.ts';

const STATUS: Record<ProblemKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
};

/** What a caller is told of an error. A fault of ours goes to the log, and the caller learns only where to look. */
export function describeFailure(home: Home, error: unknown): { status: number; code: string; message: string } {
  const problem =
    !(error instanceof Problem) && isOutage(error)
      ? new Problem('unavailable', `The store is unavailable: ${messageOf(error)}`)
      : error;
  if (problem instanceof Problem) return { status: STATUS[problem.kind], code: problem.kind, message: problem.message };
  // A caller that hangs up is no fault.
  if (!(error instanceof DOMException && error.name === 'AbortError')) logFault(home, error);
  return { status: 500, code: 'internal', message: 'Hookline failed; hookline.log in its home has the cause.' };
}

/** A parser's message can quote what it read, so only its place is logged. */
export function logFault(home: Home, error: unknown): void {
  const frames = error instanceof Error ? (error.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line)) : [];
  log(home, [error instanceof SyntaxError ? 'SyntaxError' : messageOf(error), ...frames.slice(0, 5)].join('\n'));
}

export function failureResponse(home: Home, error: unknown): Response {
  const { status, code, message } = describeFailure(home, error);
  const headers = status === 401 ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ errors: [{ message, extensions: { code } }] }, { status, headers });
}
