import { spawn } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Home, userHome } from '../home/home.ts';

const LOOKUP_WITHIN_MS = 2000;

/** Such as `firefox_firefox.desktop`, where the desktop says. */
function htmlHandler(): string {
  if (!Bun.which('xdg-mime')) return '';
  return Bun.spawnSync(['xdg-mime', 'query', 'default', 'text/html'], { timeout: LOOKUP_WITHIN_MS }).stdout.toString();
}

/** A browser that is a snap can read neither hidden folders nor /tmp, but it has a folder of its own. */
function snapFolder(): string | undefined {
  const snaps = join(userHome(), 'snap');
  if (!existsSync(snaps)) return undefined;
  const [name = ''] = basename(process.env.BROWSER || htmlHandler()).split(/[_.]|-browser/);
  const folder = join(snaps, name, 'common');
  return existsSync(folder) ? folder : undefined;
}

/**
 * Every user of the machine can read a program's arguments. So the browser is given a file that only this user can
 * read, and that leads on to the link.
 */
export function openBrowser(home: Home, link: string): void {
  const file = join(snapFolder() ?? home.run, 'hookline-sign-in.html');
  const target = Bun.escapeHTML(link);
  const page = `<!doctype html><title>Hookline</title><meta http-equiv="refresh" content="0;url=${target}"><a href="${target}">Open the dashboard</a>\n`;
  // A file that is there already would keep its mode.
  rmSync(file, { force: true });
  writeFileSync(file, page, { mode: 0o600, flag: 'wx' });
  const program = process.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  // A browser may run in the foreground for hours, so whether it opened cannot be waited for.
  spawn(program, [Bun.pathToFileURL(file).href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
  console.error('If no browser opens the dashboard, open the link yourself. It works once, for 15 minutes.');
}
