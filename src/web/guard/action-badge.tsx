import type { graphql } from '../data/graphql.ts';
import { sentence } from '../text/format.ts';
import { Badge, type Tone } from '../ui/badge.tsx';

export type Action = ReturnType<typeof graphql.scalar<'DecisionAction'>>;

export const ACTION_TONES: Record<Action, Tone> = {
  DENY: 'bad',
  ASK: 'warn',
  APPROVE: 'good',
  FLAG: 'neutral',
  WARN: 'warn',
  PAUSE: 'held',
  STOP: 'bad',
  RESUME: 'good',
  INTERRUPT: 'bad',
  RAN_ANYWAY: 'bad',
};

export const ActionBadge = ({ action }: { action: Action }) => (
  <Badge tone={ACTION_TONES[action]}>{sentence(action)}</Badge>
);
