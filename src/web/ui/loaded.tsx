import { AlertIcon, SyncIcon } from '@primer/octicons-react';
import type { ReactNode } from 'react';
import { connection } from '../data/live.ts';
import { useSignal } from '../data/signal.ts';
import type { Query } from '../data/use-query.ts';
import { Ticks } from '../text/ticks.tsx';
import { Button } from './button.tsx';
import { Empty } from './empty.tsx';
import { Notice } from './notice.tsx';

const Skeleton = () => (
  <div className="skeleton" role="progressbar" aria-label="Loading">
    <span />
    <span />
    <span />
  </div>
);

export const Failure = ({ error, retry }: { error: Error; retry: () => unknown }) => (
  <div role="alert">
    <Empty icon={AlertIcon} title="This could not be loaded">
      <p>
        <Ticks text={error.message} />
      </p>
      <Button icon={SyncIcon} onClick={retry}>
        Try again
      </Button>
    </Empty>
  </div>
);

/** The loading and error states of every view. What was loaded stays when a refresh fails, marked as old. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, refresh } = query;
  const isLive = useSignal(connection) === 'live';
  if (data === undefined) return error ? <Failure error={error} retry={refresh} /> : <Skeleton />;
  return (
    <>
      {error && isLive && (
        <Notice tone="bad" action={<Button onClick={refresh}>Try again</Button>}>
          This may be out of date. <Ticks text={error.message} />
        </Notice>
      )}
      {children(data)}
    </>
  );
}
