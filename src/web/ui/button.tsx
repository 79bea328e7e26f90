import type { Icon } from '@primer/octicons-react';
import { type ComponentProps, type MouseEvent, useState } from 'react';
import { toast } from './toasts.tsx';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: Icon;
  isRepeatable?: boolean;
  /** While its promise is open, further clicks do nothing. A failure is shown. */
  onClick?: () => unknown;
}

export function Button({ look = 'plain', icon: Glyph, isRepeatable, onClick, children, ...rest }: Props) {
  const [isBusy, setBusy] = useState(false);

  async function click({ detail: clicks }: MouseEvent): Promise<void> {
    // By the second click of a double click, another session's Approve may have moved under the pointer.
    if (isBusy || (clicks > 1 && !isRepeatable)) return;
    setBusy(true);
    try {
      await onClick?.();
    } catch (error) {
      toast({ tone: 'bad', title: 'That did not work', lines: [(error as Error).message] });
    }
    setBusy(false);
  }

  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-busy={isBusy}
      title={rest['aria-label']}
      onClick={click}
      {...rest}
    >
      {Glyph && <Glyph size={14} />}
      {children}
    </button>
  );
}
