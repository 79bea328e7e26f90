import type { Icon } from '@primer/octicons-react';
import type { ReactNode } from 'react';

export const Empty = ({ icon: Glyph, title, children }: { icon: Icon; title: string; children?: ReactNode }) => (
  <div className="empty">
    <span className="empty-icon">
      <Glyph size={20} />
    </span>
    <strong>{title}</strong>
    {children}
  </div>
);
