import { BeakerIcon, CloudOfflineIcon } from '@primer/octicons-react';
import { connection } from '../data/live.ts';
import { useSignal } from '../data/signal.ts';
import { useSetting } from '../data/use-setting.ts';
import { Notice } from '../ui/notice.tsx';

export function Banners() {
  const isLost = useSignal(connection) === 'lost';
  return (
    <div className="banners" role="status">
      {useSetting()?.isDemo && (
        <Notice tone="info" icon={BeakerIcon}>
          <strong>Sample data.</strong> These agents are simulated and run nothing. Try Approve, Pause and Stop.
        </Notice>
      )}
      {isLost && (
        <Notice icon={CloudOfflineIcon}>
          <strong>Connection lost.</strong> What you see may be out of date. Reconnecting…
        </Notice>
      )}
    </div>
  );
}
