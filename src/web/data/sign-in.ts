import { forgetPageKey } from './page-key.ts';
import { answerIn, failureOf, isSignedOut, post } from './request.ts';
import { createSignal } from './signal.ts';

/** Why the last sign-in was refused. */
export const refusal = createSignal<string | undefined>(undefined);

export async function signIn(proof: { link: string } | { token: string }): Promise<void> {
  try {
    const response = await post('/sign-in', proof);
    if (!response.ok) throw failureOf(await answerIn(response));
    refusal.set(undefined);
    isSignedOut.set(false);
  } catch (error) {
    refusal.set((error as Error).message);
  }
}

/** A link that was used before does no harm where the cookie is still good. */
export async function followSignInLink(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1)).get('sign-in');
  if (!link) return;
  history.replaceState(null, '', location.pathname + location.search);
  await signIn({ link });
  isSignedOut.set(false);
}

export async function signOut(): Promise<void> {
  const response = await post('/sign-out', {});
  if (!response.ok) throw failureOf(await answerIn(response));
  forgetPageKey();
  location.assign('/');
}
