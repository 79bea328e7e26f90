import { basename, dirname } from 'node:path';
import { isWithin } from '../../home/project.ts';
import { splitArguments } from '../shell/options.ts';
import type { Invocation } from '../shell/read-shell.ts';

const WILDCARD = /[*?[{]/;

function withHome(pattern: string, userHome: string): string {
  return pattern.replace(/^(~|\$HOME)(?=\/|$)/, () => userHome.replace(/[*?[\]{}!\\]/g, '\\$&'));
}

/** A pattern for a name or an argument, where `*` matches slashes too. */
export function textPattern(pattern: string, userHome: string): (text: string) => boolean {
  const flat = (text: string) => text.replace(/(?<=.)\/$/, '').replaceAll('/', '\u001f');
  const glob = new Bun.Glob(flat(withHome(pattern, userHome)).replace(/^!/, '\\!'));
  return (text) => glob.match(flat(text));
}

/** Whether a path with the shell's wildcards in its last part, such as `~/.ssh/*`, takes in this file. */
function sweepsUp(path: string, file: string): boolean {
  const [wanted, name] = [basename(path), basename(file)];
  if (!/[*?]/.test(wanted) || dirname(path) !== dirname(file)) return false;
  return (wanted.startsWith('.') || !name.startsWith('.')) && new Bun.Glob(wanted).match(name);
}

/**
 * A pattern for an absolute path. One that starts with `./` is anchored at the project, and any other relative one
 * matches at any depth inside it. One that names a folder covers the folder and all in it.
 */
export function pathPattern(
  pattern: string,
  userHome: string,
  { isException = false } = {},
): (path: string, project: string | undefined) => boolean {
  const whole = withHome(pattern, userHome);
  const base = whole.replace(/\/(\*\*)?$/, '');
  const isFolder = base !== whole || !WILDCARD.test(base.slice(base.lastIndexOf('/') + 1));
  const isAbsolute = /^(\/|\*\*)/.test(whole);
  const isAnchored = whole.startsWith('./');
  const placed = isAbsolute ? base : isAnchored ? base.slice(1) : `**/${base}`;
  const globs = (isFolder ? [placed, `${placed}/**`] : [placed]).map((glob) => new Bun.Glob(glob));
  // Only where the pattern names its folder: `cat *` in just any folder is no reason to suspect `*.pem`.
  const example = isException || WILDCARD.test(dirname(placed)) ? undefined : placed.replace(/[*?]/g, '_');
  return (path, project) => {
    const inside = !isAbsolute && project !== undefined && isWithin(path, project);
    if (isAnchored && !inside) return false;
    const seen = inside ? path.slice(project.length) : path;
    return globs.some((glob) => glob.match(seen)) || (example !== undefined && sweepsUp(seen, example));
  };
}

/** A pattern such as `git push` or `rm -rf`: the program, its subcommands in order, and every option that it has. */
export function commandPattern(pattern: string): (invocation: Invocation) => boolean {
  const [name = '', ...words] = pattern.split(/\s+/);
  const program = name.slice(name.lastIndexOf('/') + 1);
  const glob = WILDCARD.test(program) ? new Bun.Glob(program) : undefined;
  const subcommands = words.filter((word) => !word.startsWith('-'));
  const written = [...splitArguments(program, words).flags];
  // `-rf` asks for `-r` and `-f`, joined or not.
  const flags = written.filter((flag) => flag.length === 2 || !written.includes(flag.slice(0, 2)));

  return (invocation) => {
    if (!(glob ? glob.match(invocation.program) : invocation.program === program)) return false;
    let found = 0;
    for (const [index, operand] of invocation.operands.entries()) {
      if (operand === subcommands[found]) found++;
      else if (found === subcommands.length || !invocation.doubtful.has(index)) break;
    }
    return found === subcommands.length && flags.every((flag) => invocation.flags.has(flag));
  };
}
