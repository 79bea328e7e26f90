import { type DaemonClient, dataOf } from './daemon-client.ts';
import { openBrowser } from './open-browser.ts';
import { print } from './terminal.ts';

/** A link that signs one browser in. Its secret is in the fragment, which no log, proxy or link preview is sent. */
export async function dashboardLink(daemon: DaemonClient): Promise<string> {
  const response = await daemon.request('/sign-in/link', { method: 'POST' });
  const { link, errors } = (await response.json()) as { link?: string; errors?: { message: string }[] };
  return dataOf({ data: link, errors });
}

export async function showDashboard(daemon: DaemonClient, inBrowser: boolean): Promise<void> {
  await print(await dashboardLink(daemon));
  // A link works once, so the browser gets one of its own and the printed one stays good.
  if (inBrowser) openBrowser(daemon.home, await dashboardLink(daemon));
  // While the browser starts, the daemon loads what the page will ask for first.
  await daemon.execute('{ usage(by: CLIENT, since: "2100-01-01") { totals { costUsd } } }');
}
