/** The one built-in rule: what would lift an agent's restraints goes to a person. It catches attempts, not disguises. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { decisionFormats } from '../clients/decisions.ts';
import { clientFolders } from '../clients/folders.ts';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import { isWithin } from '../home/project.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import type { FileUse } from '../model/fact.ts';
import type { Json } from '../model/json.ts';
import type { CallReading } from './rules/compile-rule.ts';
import { wordSet } from './shell/options.ts';
import type { Invocation } from './shell/read-shell.ts';

export const SELF_PROTECTION = 'self-protection';

/** `up`, `serve` and `open` are here because they print a link that signs in as the owner. */
const OWNER_COMMANDS = wordSet(`resume approve access forget connect disconnect uninstall down token key user restore
  share up serve open`);
const PACKAGE_MANAGERS = wordSet('npm pnpm yarn bun');
const REMOVALS = wordSet('uninstall remove rm un');
const HOOKLINE = /^hookline(\.js|\.sh|@.*)?$/;

function hooklineArguments({ program, operands }: Invocation): string[] | undefined {
  if (HOOKLINE.test(program)) return operands;
  const isLaunched =
    (program === 'node' || PACKAGE_MANAGERS.has(program)) && HOOKLINE.test(basename(operands[0] ?? ''));
  return isLaunched ? operands.slice(1) : undefined;
}

function liftsRestraints(invocation: Invocation, input: () => string): boolean {
  const { program, operands, flags } = invocation;
  if (/^(p?kill|killall)$/.test(program)) return operands.some((word) => /hookline/i.test(word));
  if (PACKAGE_MANAGERS.has(program) && REMOVALS.has(operands[0] ?? ''))
    return operands.some((word) => HOOKLINE.test(word));
  const [command = '', second] = hooklineArguments(invocation) ?? [];
  // After another option, `--help` may be that option's value.
  if (/^(--help|-h)$/.test([...flags][0] ?? '')) return false;
  if (command === 'query') return !/^\s*(\{|query\b)/.test(second ?? '') || /\bmutation\b/.test(input());
  return OWNER_COMMANDS.has(command) || (command === 'rules' && second === 'init');
}

const withTargets = (paths: string[]): string[] => [
  ...new Set(paths.flatMap((path) => (existsSync(path) ? [path, realpathSync(path)] : [path]))),
];

export function selfProtection(home: Home, config: Config, env: Environment) {
  const roots = withTargets([home.root]);
  const readable = new Set(roots.flatMap((root) => [home.rules, home.log].map((file) => join(root, basename(file)))));
  const folders = CLIENT_NAMES.flatMap((client) =>
    clientFolders(client, config, env).map((folder) => ({ client, folder })),
  );
  const hookFiles = folders.flatMap(({ client, folder }) =>
    decisionFormats[client].hookFiles.map((file) => join(folder, file)),
  );
  const guardedFiles = new Set(withTargets([...hookFiles, home.rules, home.config]));

  const ownNames = Object.values(home).flatMap((path) => relative(home.root, path).split('/')[0] || []);

  /** HOOKLINE_HOME may be a folder that holds other things too, a project even. */
  function isOwn(path: string, root: string): boolean {
    if (!isWithin(path, root)) return false;
    const [name = ''] = relative(root, path).split('/');
    return name === '' || /[*?[]/.test(name) || ownNames.some((own) => name === own || name.startsWith(`${own}.`));
  }

  function isGuarded({ path, access }: FileUse, input: () => string): boolean {
    if (roots.some((root) => isOwn(path, root))) return access === 'write' || !readable.has(path);
    if (access === 'read') return false;
    if (guardedFiles.has(path) || /\/\.hookline(\/(rules\.toml|\*))?$/.test(path)) return true;
    return CLIENT_NAMES.some((client) => {
      const { file, text } = decisionFormats[client].offSwitch;
      return file.test(path) && text.test(input());
    });
  }

  const removesClientFolder = ({ program, files }: Invocation) =>
    (program === 'rm' || program === 'mv') &&
    files.some(
      ({ path, access }) =>
        (program === 'rm' || access === 'read') &&
        folders.some(({ folder }) => path === folder || path === `${folder}/*`),
    );

  const names = [
    'hookline',
    ...[...roots, ...guardedFiles, ...folders.map(({ folder }) => folder)].map((path) => basename(path)),
  ];
  const anyName = new RegExp([...new Set(names)].map((name) => RegExp.escape(name)).join('|'), 'i');

  return {
    /** A quick test that spares most shell commands their parsing: each attempt must name one of a few things. */
    mayConcern: (command: string, cwd = ''): boolean =>
      anyName.test(command.replace(/["'\\]/g, '')) || anyName.test(cwd),

    catches(call: CallReading, input: Json | undefined): boolean {
      const text = () => JSON.stringify(input ?? '');
      return (
        call.invocations.some((invocation) => liftsRestraints(invocation, text) || removesClientFolder(invocation)) ||
        call.files.some((file) => isGuarded(file, text)) ||
        (!call.isWhole && /hookline/i.test(text()))
      );
    },
  };
}
