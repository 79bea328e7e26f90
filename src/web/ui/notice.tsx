import { AlertIcon, type Icon } from '@primer/octicons-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

export const Notice = ({
  tone = 'warn',
  icon: Glyph = AlertIcon,
  action,
  children,
}: {
  tone?: Tone;
  icon?: Icon;
  action?: ReactNode;
  children: ReactNode;
}) => (
  <div className={`notice tone-${tone}`}>
    <Glyph size={14} />
    <div className="grow">{children}</div>
    {action}
  </div>
);
