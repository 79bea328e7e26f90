import { CodeIcon, SignOutIcon } from '@primer/octicons-react';
import { Link } from 'wouter';
import { signOut } from '../data/sign-in.ts';
import { useSignal } from '../data/signal.ts';
import { useSetting } from '../data/use-setting.ts';
import { Button } from '../ui/button.tsx';
import { Segments } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { toast } from '../ui/toasts.tsx';
import { theme } from './theme.ts';
import { notifications } from './use-attention.ts';
import { VIEWS } from './views.ts';

async function chooseNotifications(choice: 'on' | 'off'): Promise<void> {
  const isAllowed = choice === 'on' && (await globalThis.Notification?.requestPermission()) === 'granted';
  notifications.set(isAllowed ? 'on' : 'off');
  if (choice === 'on' && !isAllowed) {
    toast({
      tone: 'warn',
      title: 'Notifications are blocked',
      lines: ["Allow them in the browser's settings for this site."],
    });
  }
}

export const Preferences = ({ onClose }: { onClose: () => void }) => (
  <Dialog title="Preferences" onClose={onClose}>
    <div className="row">
      <strong className="grow">Theme</strong>
      <Segments
        label="Theme"
        value={useSignal(theme)}
        onChange={theme.set}
        options={[
          ['system', 'System'],
          ['light', 'Light'],
          ['dark', 'Dark'],
        ]}
      />
    </div>
    <div className="row">
      <div className="grow">
        <strong>Desktop notifications</strong>
        <p className="muted">When a session needs you while this tab is in the background.</p>
      </div>
      <Segments
        label="Desktop notifications"
        value={useSignal(notifications)}
        onChange={chooseNotifications}
        options={[
          ['off', 'Off'],
          ['on', 'On'],
        ]}
      />
    </div>
    <div className="stack tight wide-only">
      <strong>Keyboard</strong>
      <div className="facts">
        {VIEWS.map(({ label, key }) => (
          <span key={key}>
            <kbd>{key}</kbd> {label}
          </span>
        ))}
      </div>
    </div>
    <div className="row">
      <Link href="/playground" className="button" onClick={onClose}>
        <CodeIcon size={14} /> GraphQL playground
      </Link>
      <span className="grow muted clip signed-in">{useSetting()?.viewer.name}</span>
      <Button icon={SignOutIcon} onClick={signOut}>
        Sign out
      </Button>
    </div>
  </Dialog>
);
