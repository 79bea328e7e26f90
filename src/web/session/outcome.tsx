import type { graphql } from '../data/graphql.ts';
import { sentence } from '../text/format.ts';
import { Badge, type Tone } from '../ui/badge.tsx';

type Outcome = ReturnType<typeof graphql.scalar<'CallOutcome'>> | ReturnType<typeof graphql.scalar<'RunOutcome'>>;

/** An outcome that is not here went well, and needs no mark. */
export const OUTCOME_TONES: Partial<Record<Outcome, Tone>> = {
  RUNNING: 'good',
  FAILED: 'bad',
  DENIED: 'held',
  REFUSED: 'held',
  INTERRUPTED: 'neutral',
  UNKNOWN: 'neutral',
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  const tone = OUTCOME_TONES[outcome];
  return tone && <Badge tone={tone}>{outcome === 'UNKNOWN' ? 'No end seen' : sentence(outcome)}</Badge>;
}
