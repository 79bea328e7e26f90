// The steps of `install`, `uninstall` and the offer that `up` makes, with what they print.
import { existsSync, rmSync } from 'node:fs';
import { catalogues } from '../clients/catalogues.ts';
import { clientSettings } from '../clients/settings.ts';
import { currentHome } from '../home/home.ts';
import { takeDown } from '../home/take-down.ts';
import type { ClientName } from '../model/client.ts';
import { Problem } from '../model/problem.ts';
import { settingsProblems } from '../setup/checks/settings.ts';
import { applyChange, diffOf, type FileChange, isChange } from '../setup/file-changes.ts';
import { applyInstall, applyUninstall, hasHooks, planInstall, planUninstall } from '../setup/install.ts';
import { findInstallations, type Installation } from '../setup/installation.ts';
import { isRegistered, planRegistration, planUnregistration } from '../setup/mcp-registration.ts';
import { prepareHome } from '../setup/prepare-home.ts';
import { removeRuntime } from '../setup/runtime.ts';
import { findSites, isInUse } from '../setup/sites.ts';
import { confirm } from './confirm.ts';
import { moveDaemonToRuntime } from './daemon-client.ts';
import { print, printable, styled } from './terminal.ts';

export interface InstallOptions {
  dryRun?: boolean;
  allEvents?: boolean;
  mcp?: boolean;
}

const say = (text: string) => print(printable(text));
const sayOfNote = (text: string) => print(`  ${styled('yellow', printable(text))}`);

async function printDiffs(changes: FileChange[]): Promise<void> {
  const diffs = changes.filter(isChange).map(diffOf);
  await say(
    diffs.length > 0 ? `${diffs.join('\n')}\nThis was a dry run: nothing was changed.` : 'Nothing would change.',
  );
}

async function reportInstalled(site: Installation, isNew: boolean): Promise<void> {
  const { title, version, events, file, untrustedEvents } = site;
  const { program, assumedVersion, takesEffect, trust } = clientSettings[site.client];
  if (site.error) return sayOfNote(`${title}: the hooks are in ${file}, but will not run. ${site.error}`);
  const name = version ? `${title} ${version}` : title;
  await say(`${name}: hooks for ${events.length} events are ${isNew ? 'now' : 'already'} in ${file}`);
  if (isNew) await say(`  ${takesEffect}`);
  if (!version)
    await say(
      `  No \`${program}\` command told its version, so these are the events of ${assumedVersion}. Once you have used it, \`hookline doctor\` says if any are missing.`,
    );
  if (trust && untrustedEvents.length > 0) await sayOfNote(`They do not run until you trust them. ${trust.howToGrant}`);
  for (const { message, fix } of settingsProblems(site, { env: process.env, cwd: process.cwd() })) {
    await sayOfNote(`${message} ${fix}`);
  }
}

export async function install(
  client: ClientName | undefined,
  { dryRun, allEvents, mcp }: InstallOptions,
): Promise<void> {
  const [home, env] = [currentHome(), process.env];
  const sites = client ? findSites(home, env, [client]) : findSites(home, env).filter(isInUse);
  if (sites.length === 0) {
    throw new Problem(
      'not_found',
      'Neither Claude Code nor Codex was found. To install all the same, name one: `hookline install claude`.',
    );
  }
  const changes = (await findInstallations(home, env, sites)).map((site) => planInstall(site, home, allEvents));
  const servers = mcp ? sites.map((site) => planRegistration(site, home, env)) : [];
  if (dryRun) return printDiffs([...changes, ...servers]);

  const { wroteKey } = await prepareHome(home, env, sites);
  if (wroteKey) await say(`HOOKLINE_KEY was saved in ${home.key}, because hooks read the key from there.`);
  for (const change of changes) applyInstall(change, home);
  for (const server of servers) applyChange(server);
  for (const site of await findInstallations(home, env, sites)) {
    await reportInstalled(
      site,
      changes.some((change) => change.path === site.file && isChange(change)),
    );
  }
  for (const server of servers) {
    await say(
      `${catalogues[server.site.client].title}: the MCP server is ${isChange(server) ? 'now' : 'already'} in ${server.path}`,
    );
  }
  if (mcp) await say('  To let an agent read other threads, see `hookline access --help`.');
  await moveDaemonToRuntime(home);
  await say('`hookline doctor` checks the whole path.');
}

export async function uninstall(client: ClientName | undefined, { dryRun }: InstallOptions): Promise<void> {
  const [home, env] = [currentHome(), process.env];
  const sites = findSites(home, env, client && [client]);
  const changes = sites.map((site) => planUninstall(site, home));
  const servers = sites.map((site) => planUnregistration(site, home, env)).filter(isChange);
  if (dryRun) return printDiffs([...changes, ...servers]);

  // First, since taking the hooks out can edit the same file.
  for (const server of servers) {
    applyChange(server);
    await say(`${catalogues[server.site.client].title}: the MCP server is out of ${server.path}`);
  }
  for (const change of changes.filter(isChange)) {
    await applyUninstall(change, home);
    await say(`${catalogues[change.site.client].title}: the hooks are out of ${change.path}`);
  }
  if (!changes.some(isChange)) await say('There were no hooks to take out.');
  if (
    !existsSync(home.root) ||
    findSites(home, env).some((site) => hasHooks(site, home) || isRegistered(site, home, env))
  )
    return;
  await takeDown(home);
  removeRuntime(home);
  // No hook is left to heed it, and those of a later install should start the daemon.
  rmSync(home.downMarker);
  await say(`The daemon is stopped. Your history stays in ${home.root}`);
}

/** For `up` on a terminal, as long as no client has hooks. */
export async function offerToInstall(): Promise<void> {
  const home = currentHome();
  const sites = findSites(home, process.env).filter(isInUse);
  if (sites.length === 0 || sites.some((site) => hasHooks(site, home))) return;
  const titles = [...new Set(sites.map(({ client }) => catalogues[client].title))].join(' and ');
  await say('\nWithout hooks, Hookline reads transcripts but cannot stop an agent.');
  if (await confirm(`Add its hooks to the settings of ${titles}?`)) await install(undefined, {});
  else await say('Nothing was changed. `hookline install` adds them later, and `--dry-run` shows how.');
}
