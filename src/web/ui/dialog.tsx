import { XIcon } from '@primer/octicons-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/** Open for as long as it is rendered. The browser keeps the focus inside, and closes it on Escape. */
export const Dialog = ({
  title,
  isWide,
  onClose,
  children,
}: {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ReactNode;
}) => (
  <dialog
    ref={showModal}
    className={isWide ? 'dialog wide' : 'dialog'}
    aria-label={title}
    closedby="any"
    onClose={onClose}
  >
    <header className="panel-head">
      <h2 className="grow clip">{title}</h2>
      <Button look="quiet" icon={XIcon} aria-label="Close" onClick={() => document.querySelector('dialog')?.close()} />
    </header>
    <div className="panel-body stack">{children}</div>
  </dialog>
);
