import { messageOf, Problem } from '../../model/problem.ts';
import { createNeedleFinder, findPattern, literalPattern, needlesOf, type Span } from './needles.ts';

export const SEARCH_MODES = ['words', 'substring', 'regex'] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];

const MAX_QUERY_CHARACTERS = 1000;
const MAX_TRACES = 3;
/** For one chunk. An ordinary pattern needs less than a millisecond. */
const MAX_PATTERN_MS = 5000;

export interface Matcher extends Disposable {
  /** What the index can ask for. With none, every chunk that passes the filters is read. */
  clauses: number[][][];
  /** An item that lacks one of these cannot match, which spares parsing it. */
  traces: RegExp[];
  find(texts: string[]): Promise<(Span | undefined)[]>;
}

/** Runs of ASCII letters and digits stand in JSON as they are, unless its writer escapes without need. */
const tracesOf = (query: string): RegExp[] =>
  (query.match(/[a-z\d]{3,}/gi) ?? [])
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_TRACES)
    .map((run) => new RegExp(`${run}|\\\\u00[3-7]`, 'i'));

const inThisThread = (
  query: string,
  clauses: Matcher['clauses'],
  find: (text: string) => Span | undefined,
): Matcher => ({
  clauses,
  traces: tracesOf(query),
  find: async (texts) => texts.map(find),
  [Symbol.dispose]() {},
});

function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'gim');
  } catch (error) {
    throw new Problem('invalid', messageOf(error));
  }
}

/** A pattern can backtrack for hours, so it runs where it can be ended and holds up no hook. */
function inWorker(pattern: RegExp): Matcher {
  const worker = new Worker(new URL('./pattern.worker.ts', import.meta.url));
  let timer: Timer | undefined;
  const tooSlow = new Problem('invalid', 'The pattern backtracks too much. Avoid nested repeats such as (a+)+.');
  return {
    clauses: [],
    traces: [],
    find: (texts) =>
      new Promise<(Span | undefined)[]>((resolve, reject) => {
        timer = setTimeout(reject, MAX_PATTERN_MS, tooSlow);
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
        worker.postMessage({ pattern, texts });
      }).finally(() => clearTimeout(timer)),
    [Symbol.dispose]: () => void worker.terminate(),
  };
}

export function createMatcher(query: string, mode: SearchMode): Matcher {
  if (query.trim() === '') throw new Problem('invalid', 'The search is empty. Give a word or a phrase to look for.');
  if (query.length > MAX_QUERY_CHARACTERS) {
    throw new Problem(
      'too_large',
      `A search can have up to ${MAX_QUERY_CHARACTERS} characters, and this has ${query.length}.`,
    );
  }
  if (mode === 'regex') return inWorker(compile(query));
  if (mode === 'substring') {
    const pattern = literalPattern(query);
    return inThisThread(query, [], (text) => findPattern(text, pattern));
  }
  const needles = needlesOf(query);
  return inThisThread(
    query,
    needles.flatMap((needle) => needle.clauses),
    createNeedleFinder(query, needles),
  );
}
