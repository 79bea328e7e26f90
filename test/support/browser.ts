import { expect } from 'bun:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { scratchFolder } from './scratch.ts';

export function launchChromium(home = scratchFolder()) {
  const executablePath = Bun.which('chromium') ?? Bun.which('chromium-browser');
  if (!executablePath) throw new Error("These tests need Chromium on the PATH: install Debian's `chromium`.");
  return chromium.launch({ executablePath, env: { HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' } });
}

/** A browser with no cookie yet. Disposing of it fails the test if a page threw, broke its policy or left its origin. */
export async function openTab(browser, link, options = {}) {
  const { origin } = new URL(link);
  const context = await browser.newContext({
    baseURL: origin,
    viewport: { width: 1280, height: 800 },
    locale: 'en-US',
    ...options,
  });
  const faults = [];
  context.setDefaultTimeout(60_000);
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(`A request left the origin: ${route.request().url()}`);
      return route.abort();
    },
  );
  context.on('weberror', (failure) => faults.push(String(failure.error())));
  context.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  const page = await context.newPage();
  await page.goto(link);
  return Object.assign(page, {
    async [Symbol.asyncDispose]() {
      await context.close();
      expect(faults).toEqual([]);
    },
  });
}

export const linkOf = async (desk) => (await desk.hookline('open', '--no-browser')).trim();

/** Waits until nothing on the page is loading. */
export async function settled(page) {
  await page.locator('main').waitFor();
  await page.waitForFunction(
    () => document.querySelector('main h1, main .empty') && !document.querySelector('.skeleton'),
  );
}

/** What axe rates serious or critical. */
export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
    );
}
