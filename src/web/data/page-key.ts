const NAME = 'page key';
const KEY_BYTES = 24;

/**
 * The cookie works only together with this. Other ports of this host are sent the cookie, but cannot read this
 * origin's storage. It outlasts a new sign-in, so that the requests of other tabs are good all the while.
 */
export function pageKey(): string {
  const kept = localStorage.getItem(NAME);
  if (kept) return kept;
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  const key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  localStorage.setItem(NAME, key);
  return key;
}

export const forgetPageKey = (): void => localStorage.removeItem(NAME);
