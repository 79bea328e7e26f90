import { QuestionIcon } from '@primer/octicons-react';
import { useEffect } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { connectLive } from '../data/live.ts';
import { isSignedOut } from '../data/request.ts';
import { useSignal } from '../data/signal.ts';
import { GuardView } from '../guard/guard-view.tsx';
import { HealthView } from '../health/health-view.tsx';
import { NowView } from '../now/now-view.tsx';
import { PlaygroundView } from '../playground/playground-view.tsx';
import { SearchView } from '../search/search-view.tsx';
import { SessionView } from '../session/session-view.tsx';
import { SessionsView } from '../sessions/sessions-view.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { UsageView } from '../usage/usage-view.tsx';
import { Banners } from './banners.tsx';
import { Boundary } from './boundary.tsx';
import { SignInView } from './sign-in-view.tsx';
import { TopBar } from './top-bar.tsx';

const NotFound = () => (
  <Page title="Not found">
    <Empty icon={QuestionIcon} title="There is no such page">
      <Link href="/" className="link">
        See what is running now
      </Link>
    </Empty>
  </Page>
);

function Dashboard() {
  const [path] = useLocation();
  useEffect(connectLive, []);
  return (
    <div className="shell">
      <a href="#main" className="button skip">
        Skip to the content
      </a>
      <TopBar />
      <Banners />
      {/* A new view starts at its top, and free of the last one's failure. A session's tabs are one view. */}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <main id="main" key={path.split('/', 3).join()} tabIndex={0}>
        <Boundary>
          <Switch>
            <Route path="/" component={NowView} />
            <Route path="/sessions" component={SessionsView} />
            <Route path="/sessions/:id/:tab?" component={SessionView} />
            <Route path="/search" component={SearchView} />
            <Route path="/usage" component={UsageView} />
            <Route path="/guard" component={GuardView} />
            <Route path="/diagnostics" component={HealthView} />
            <Route path="/playground" component={PlaygroundView} />
            <Route component={NotFound} />
          </Switch>
        </Boundary>
      </main>
      <Toasts />
    </div>
  );
}

export const App = () => (useSignal(isSignedOut) ? <SignInView /> : <Dashboard />);
