import { readFileSync } from 'node:fs';

export interface ProcessInfo {
  name: string;
  /** When it started, in the system's own terms. Pids are reused; a pid with its start is not. */
  start: string;
}

/** Undefined when the process is gone. */
export function processInfo(pid: number): ProcessInfo | undefined {
  if (process.platform !== 'linux') {
    const ps = Bun.spawnSync(['/bin/ps', '-o', 'lstart=,ucomm=', '-p', String(pid)], {
      env: { LC_ALL: 'C', TZ: 'UTC' },
    });
    const [, start, name] = /^(.+ \d{4}) +(.+)$/.exec(ps.stdout.toString().trim()) ?? [];
    return start && name ? { name, start } : undefined;
  }
  try {
    // proc(5): the name is in brackets and may hold anything; after it come the state (field 3) and the start (22).
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const nameEnd = stat.lastIndexOf(')');
    const fields = stat.slice(nameEnd + 2).split(' ');
    return fields[0] === 'Z'
      ? undefined
      : { name: stat.slice(stat.indexOf('(') + 1, nameEnd), start: fields[19] ?? '' };
  } catch {
    return undefined;
  }
}

export const processStartOf = (pid: number): string | undefined => processInfo(pid)?.start;
