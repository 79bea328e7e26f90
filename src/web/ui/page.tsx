import { type ReactNode, useEffect } from 'react';
import { createSignal } from '../data/signal.ts';

export const pageTitle = createSignal('');

export function usePageTitle(title: string): void {
  useEffect(() => pageTitle.set(title), [title]);
}

export function Page({
  title,
  summary,
  actions,
  children,
}: {
  title: string;
  summary?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}) {
  usePageTitle(title);
  return (
    <div className="page">
      <header className="page-head">
        <h1>{title}</h1>
        <div className="grow muted">{summary}</div>
        {actions && <div className="row wrap">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export const Panel = ({
  title,
  hint,
  actions,
  children,
}: {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}) => (
  <section className="panel" aria-label={title}>
    <header className="panel-head">
      <h2>{title}</h2>
      <span className="grow muted">{hint}</span>
      {actions}
    </header>
    {children}
  </section>
);
