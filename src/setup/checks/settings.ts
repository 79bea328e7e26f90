import { hookFilesOf } from '../../clients/hook-files.ts';
import { clientSettings } from '../../clients/settings.ts';
import { readHookFile } from '../../contract/lint/read-hook-file.ts';
import { userHome } from '../../home/home.ts';
import { homeOfHookCommand } from '../../home/hook-command.ts';
import { projectOf } from '../../home/project.ts';
import type { HookFile } from '../../model/hook-file.ts';
import { type Check, type Examination, ok, problem, type Verdict } from '../check.ts';
import type { Installation } from '../installation.ts';

function faultsIn(file: HookFile, site: Installation): Verdict[] {
  const { hooks, findings } = readHookFile(file);
  const isOurFile = file.path === site.file;
  // A fault elsewhere costs only that file's own hooks, unless it is the switch for all of them.
  const harmful = findings.filter(
    ({ rule, message }) => rule === 'hooks-dropped' && (isOurFile || message.includes('switches off all hooks')),
  );
  const copy = isOurFile ? undefined : hooks.find(({ command }) => homeOfHookCommand(command));
  const runsTwice = copy && (file.pluginRoot || !clientSettings[site.client].mergesEqualHandlers);
  return [
    ...harmful.map(({ line, message, fix }) => problem(`${file.path}, line ${line}: ${message}.`, fix)),
    ...(runsTwice
      ? [
          problem(
            `${file.path}, line ${copy.line}: a second copy of Hookline's hook, so events are recorded twice.`,
            `Remove it. The one in ${site.file} covers every project.`,
          ),
        ]
      : []),
  ];
}

/** What keeps a client from running our hooks at this site, or makes it run them twice. */
export function settingsProblems(site: Installation, { env, cwd }: Pick<Examination, 'env' | 'cwd'>): Verdict[] {
  const projects = cwd ? [cwd, projectOf(cwd)] : [site.folder];
  // In the user's home, the "project's" settings are those of another site.
  const files = projects.flatMap((project) =>
    hookFilesOf(site.client, site.folder, project === userHome(env) ? site.folder : project),
  );
  return [...new Map(files.map((file) => [file.path, file])).values()].flatMap((file) => faultsIn(file, site));
}

export const check: Check = (examination) => {
  const installed = examination.installations.filter(({ events }) => events.length > 0);
  const problems = installed.flatMap((site) => settingsProblems(site, examination));
  return problems.length > 0 || installed.length === 0
    ? problems
    : [ok('No setting switches the hooks off or doubles them.')];
};
