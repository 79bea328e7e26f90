import { XIcon } from '@primer/octicons-react';
import { createSignal, useSignal } from '../data/signal.ts';
import { Ticks } from '../text/ticks.tsx';
import type { Tone } from './badge.tsx';

interface Toast {
  tone: Tone;
  title: string;
  lines?: string[];
}

const SHOWN_MS = 4000;
const current = createSignal<Toast | undefined>(undefined);

/** Tells what an action did. One with details stays until it is dismissed or replaced. */
export function toast(message: Toast): void {
  current.set(message);
  if (!message.lines?.length) setTimeout(() => current.get() === message && current.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const message = useSignal(current);
  return (
    <div className="toasts" role="status">
      {message && (
        <div className={`toast tone-${message.tone}`}>
          <div>
            <strong>{message.title}</strong>
            {message.lines?.map((line) => (
              <p key={line}>
                <Ticks text={line} />
              </p>
            ))}
          </div>
          <button type="button" className="button quiet" aria-label="Dismiss" onClick={() => current.set(undefined)}>
            <XIcon size={14} />
          </button>
        </div>
      )}
    </div>
  );
}
