import { priceListFor } from '../query/prices.ts';
import { totalSpend, type UsageFilter } from '../query/usage.ts';
import type { Spent } from './budget.ts';
import type { GuardParts } from './parts.ts';
import { sessionIn } from './watchlist.ts';

export async function spentBy({ store, config }: GuardParts, owner: number, filter: UsageFilter): Promise<Spent> {
  const { costUsd, unpricedModels } = await totalSpend(
    { store, viewer: { owner } },
    await priceListFor(config()),
    filter,
  );
  return { spentUsd: costUsd ?? 0, unpricedModels };
}

export const spentInSession = async (parts: GuardParts, owner: number, sessionId: string): Promise<Spent> =>
  spentBy(parts, owner, { session: (await sessionIn(parts.store, owner, sessionId))?.row.sid ?? -1 });
