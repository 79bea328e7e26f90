import type { Operation } from './graphql.ts';
import { EVERYTHING, lastChange } from './live.ts';
import { execute } from './request.ts';

/** Runs a mutation. The page is refreshed even if it fails, since that often means that someone else was first. */
export const act = <Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> => execute(operation, variables).finally(() => lastChange.set({ ...EVERYTHING }));
