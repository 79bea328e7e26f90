import type { Environment, Home } from '../home/home.ts';
import type { Installation } from './installation.ts';

/** A problem means that recording or guarding does not work as promised. A warning is worth a look. */
export type Verdict =
  { status: 'ok'; message: string; fix?: undefined } | { status: 'warning' | 'problem'; message: string; fix: string };

export interface Examination {
  home: Home;
  env: Environment;
  /** The folder that `doctor` was started in. The dashboard has none. */
  cwd?: string;
  installations: Installation[];
  /** This and `query` ask the daemon, and throw when there is none. */
  status(): Promise<{ pid: number; webProblem: string | null; storeProblem: string | null }>;
  query<Data>(graphql: string, variables?: Record<string, unknown>): Promise<Data>;
}

/** Each file in checks/ exports one, as `check`. */
export type Check = (examination: Examination) => Verdict[] | Promise<Verdict[]>;

export const ok = (message: string): Verdict => ({ status: 'ok', message });
export const warning = (message: string, fix: string): Verdict => ({ status: 'warning', message, fix });
export const problem = (message: string, fix: string): Verdict => ({ status: 'problem', message, fix });
