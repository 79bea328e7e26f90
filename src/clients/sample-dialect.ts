import type { JsonObject } from '../model/json.ts';

/** What a simulated agent does with a tool. Paths are from its folder. */
export type SampleAction = { ms?: number } & (
  | { kind: 'shell'; command: string; output: string; fails?: boolean }
  | { kind: 'read'; path: string; output: string }
  | { kind: 'edit'; path: string; before: string; after: string }
  | { kind: 'delegate'; type: string; description: string; output: string }
);

export interface SampleThread {
  sessionId: string;
  cwd: string;
  branch: string;
  model: string;
  runId: string;
  agent?: { id: string; type: string; description: string };
}

export interface SampleTokens {
  input: number;
  cached: number;
  output: number;
}

export type Happening =
  | { kind: 'start' | 'end' }
  | { kind: 'prompt'; text: string }
  | { kind: 'say'; text: string; tokens: SampleTokens }
  | { kind: 'call'; id: string; action: SampleAction; tokens: SampleTokens }
  | { kind: 'result'; id: string; action: SampleAction; ms: number; denial?: string }
  | { kind: 'finish'; text: string; background?: string };

/** How a client would report what a simulated agent does, for `hookline demo`. */
export interface SampleDialect {
  models: string[];
  /** From the client's folder. */
  transcriptOf(thread: SampleThread): string;
  /** Other files that it writes when a thread starts, by their paths from its folder. */
  companionsOf?(thread: SampleThread): Record<string, string>;
  linesOf(thread: SampleThread, happening: Happening): JsonObject[];
  /** Without the fields that every hook has. */
  hookOf(thread: SampleThread, happening: Happening): JsonObject | undefined;
}

export const outputOf = (action: SampleAction): string =>
  action.kind === 'edit' ? `Updated ${action.path}` : action.output;
export const fails = (action: SampleAction): boolean => action.kind === 'shell' && action.fails === true;
