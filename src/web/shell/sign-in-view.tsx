import { type SyntheticEvent, useEffect, useState } from 'react';
import { refusal, signIn } from '../data/sign-in.ts';
import { useSignal } from '../data/signal.ts';
import { Ticks } from '../text/ticks.tsx';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Brand } from './brand.tsx';

export function SignInView() {
  const [token, setToken] = useState('');
  const reason = useSignal(refusal);
  useEffect(() => {
    document.title = 'Sign in · Hookline';
  }, []);

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    await signIn({ token });
    // What the last user loaded must not stay in memory for this one.
    if (!refusal.get()) location.reload();
  }

  return (
    <main className="sign-in">
      <Brand />
      <form className="panel stack" onSubmit={submit}>
        <h1>Sign in</h1>
        <p className="muted">
          On your own machine, run <code>hookline open</code>. On a team server, enter the token that you were given.
        </p>
        <div role="alert" hidden={!reason}>
          {reason && (
            <Notice tone="bad">
              <Ticks text={reason} />
            </Notice>
          )}
        </div>
        <label className="stack tight">
          <strong>Token</strong>
          <input
            className="field large"
            type="password"
            autoComplete="current-password"
            required
            placeholder="hookline_…"
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        <Button look="primary" type="submit">
          Sign in
        </Button>
      </form>
    </main>
  );
}
