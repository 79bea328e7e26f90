import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

export const Figures = ({ children }: { children: ReactNode }) => <dl className="figures">{children}</dl>;

export const Figure = ({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) => (
  <div className="figure">
    <dt>{label}</dt>
    <dd className="figure-value">{children}</dd>
    {hint && <dd className="muted">{hint}</dd>}
  </div>
);

/** Draws a share that the text beside it states. */
export const Meter = ({ share, tone = 'info' }: { share: number; tone?: Tone }) => (
  <span className={`meter tone-${tone}`} aria-hidden>
    <span style={{ width: `${Math.min(1, share || 0) * 100}%` }} />
  </span>
);
