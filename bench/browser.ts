import { type Browser, chromium, type Page } from 'playwright-core';
import type { Sandbox } from './sandbox.ts';

export function launchBrowser({ env }: Sandbox): Promise<Browser> {
  const executablePath = Bun.which('chromium') ?? Bun.which('chromium-browser');
  if (!executablePath) throw new Error('This suite needs Chromium on the PATH.');
  return chromium.launch({ executablePath, env });
}

/**
 * The page's own clock, at the first frame in which `selector` matches an element that has `text`. Asking from outside
 * would add the driver's round trips.
 */
export async function shownAt(page: Page, selector: string, text = '') {
  const found = ([selector = '', text = '']: string[]) =>
    [...document.querySelectorAll(selector)].some((element) => element.textContent?.includes(text)) && {
      sinceLoad: performance.now(),
      time: Date.now(),
    };
  return (await (await page.waitForFunction(found, [selector, text])).jsonValue()) as {
    sinceLoad: number;
    time: number;
  };
}

export async function signIn(
  browser: Browser,
  sandbox: Sandbox,
  firstLook: string,
): Promise<{ page: Page; ms: number }> {
  const link = sandbox.hookline('open', '--no-browser').stdout.trim();
  const page = await browser.newPage({ baseURL: new URL(link).origin, viewport: { width: 1400, height: 900 } });
  await page.goto(link, { waitUntil: 'commit' });
  return { page, ms: (await shownAt(page, firstLook)).sinceLoad };
}
