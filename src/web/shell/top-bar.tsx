import { GearIcon } from '@primer/octicons-react';
import { useEffect, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { connection } from '../data/live.ts';
import { useSignal } from '../data/signal.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Brand } from './brand.tsx';
import { Preferences } from './preferences.tsx';
import { useAttention } from './use-attention.ts';
import { VIEWS } from './views.ts';

const CONNECTION = { connecting: ['neutral', 'Connecting'], live: ['good', 'Live'], lost: ['warn', 'Offline'] };

function followShortcut(event: KeyboardEvent): void {
  const view = VIEWS.find(({ key }) => key === event.key);
  const isTyping = (event.target as Element).closest('input, textarea, select, dialog');
  if (!view || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (location.pathname !== view.path) navigate(view.path);
  else document.querySelector<HTMLElement>('main [type=search]')?.focus();
}

export function TopBar() {
  const [here] = useLocation();
  const [showsPreferences, setShowsPreferences] = useState(false);
  const [tone, state] = CONNECTION[useSignal(connection)];
  const waiting = useAttention();
  useEffect(() => {
    addEventListener('keydown', followShortcut);
    return () => removeEventListener('keydown', followShortcut);
  }, []);
  return (
    <header className="top-bar">
      <Link href="/">
        <Brand />
      </Link>
      <nav className="tabs" aria-label="Views">
        {VIEWS.map(({ path, label, key }) => (
          <Link
            key={path}
            href={path}
            aria-keyshortcuts={key}
            aria-current={`/${here.split('/')[1]}` === path ? 'page' : undefined}
          >
            {label}
            {path === '/' && waiting > 0 && (
              <Badge tone="warn" title="Sessions that need you">
                {waiting}
              </Badge>
            )}
          </Link>
        ))}
      </nav>
      <div className="row">
        <span className={`row small muted tone-${tone}`}>
          <span className="dot" />
          {state}
        </span>
        <Button look="quiet" icon={GearIcon} aria-label="Preferences" onClick={() => setShowsPreferences(true)} />
      </div>
      {showsPreferences && <Preferences onClose={() => setShowsPreferences(false)} />}
    </header>
  );
}
