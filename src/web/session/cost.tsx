import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { usd } from '../text/format.ts';

export const COST = graphql('fragment Cost on Usage { costUsd unpricedModels }');

/** A `+` marks a cost that leaves out models with no price. */
export function Cost({ usage }: { usage: ResultOf<typeof COST> | null | undefined }) {
  const unpriced = usage?.unpricedModels.join(', ');
  const title = unpriced
    ? `No price is known for ${unpriced}`
    : usage
      ? 'An estimate at list prices'
      : 'No usage was reported';
  return (
    <span title={title}>
      {usd(usage?.costUsd)}
      {unpriced && usage?.costUsd != null && '+'}
    </span>
  );
}
