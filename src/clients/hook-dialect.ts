import type { Fact } from '../model/fact.ts';
import type { EventName, Payload } from './catalogues.ts';

export type FactsByEvent = { [Name in EventName]?: (payload: Payload, hook: HookPlace) => Fact[] };

/** Where in its session a hook stands. */
export interface HookPlace {
  id: string;
  at: number;
  agentId?: string;
  runId?: string;
  cwd?: string;
}

/** What is particular to one client's hooks. `hook-facts.ts` has what they share. */
export interface HookDialect {
  runIdOf(payload: Payload): string | undefined;
  facts: FactsByEvent;
  /** Whether the process that a hook named is really the client, going by its name. */
  isClientProcess(name: string): boolean;
}
