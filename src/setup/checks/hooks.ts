import { clientSettings } from '../../clients/settings.ts';
import { shellQuoted } from '../../home/hook-command.ts';
import { type Check, ok, problem, type Verdict, warning } from '../check.ts';
import type { Installation } from '../installation.ts';

function* verdictsOn(site: Installation, isAnyInstalled: boolean): Generator<Verdict> {
  const { title, file, events, missingEvents, alteredEvents, untrustedEvents } = site;
  const { program, trust } = clientSettings[site.client];
  const install = `Run \`hookline install ${program}\`.`;

  for (const other of site.otherHomes) {
    const message = `${file} has hooks of another Hookline home, ${other}, so each event starts two hooks.`;
    const fix = `Unless you want both, run \`HOOKLINE_HOME=${shellQuoted(other)} hookline uninstall ${program}\`.`;
    if (events.length > 0) yield problem(message, fix);
  }
  if (site.state === 'unreadable') {
    yield problem(`${title}'s settings cannot be read. ${site.error}`, `Correct the file. ${install}`);
  }
  if (site.state === 'not_installed') {
    yield (isAnyInstalled ? warning : problem)(
      `${title} is neither recorded live nor guarded: ${file} has no hooks.`,
      install,
    );
  }
  if (events.length === 0) return;

  if (missingEvents.length > 0) yield problem(`${file} has no hook for ${missingEvents.join(', ')}.`, install);
  if (alteredEvents.length > 0) {
    yield problem(
      `${file} has hooks that are doubled, edited or unsafe in this version: ${alteredEvents.join(', ')}.`,
      install,
    );
  }
  if (trust && untrustedEvents.length > 0) {
    const which = untrustedEvents.length === events.length ? 'any of the hooks' : untrustedEvents.join(', ');
    yield problem(`${title} does not run ${which}: they are not trusted, or switched off.`, trust.howToGrant);
  }
  if (site.version === undefined) {
    yield warning(
      `${title}'s version is unknown, so its newest events may be neither recorded nor guarded.`,
      `Put \`${program}\` on the PATH. ${install}`,
    );
  }
  if (site.state === 'installed') {
    yield ok(
      `${[title, site.version].filter(Boolean).join(' ')} has ${trust ? 'trusted ' : ''}hooks for ${events.length} events in ${file}.`,
    );
  }
}

export const check: Check = ({ installations }) => {
  if (installations.every(({ state }) => state === 'no_client')) {
    return [problem('Neither Claude Code nor Codex was found.', 'Install one, then run `hookline install`.')];
  }
  const isAnyInstalled = installations.some(({ events }) => events.length > 0);
  return installations.flatMap((site) => [...verdictsOn(site, isAnyInstalled)]);
};
