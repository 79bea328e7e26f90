// The command in the clients' settings. It must stay the same in every version, because Codex drops its trust in a
// hook that changes. So it only enters the runtime and reads a script there, in the shell that the client started.
import { join } from 'node:path';
import type { ClientName } from '../model/client.ts';
import type { Home } from './home.ts';

export const HOOK_SCRIPT = 'bin/hook.sh';

export const currentRuntime = (home: Home): string => join(home.runtime, 'current');

export const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** With the runtime gone it reads its input and succeeds: a shell's usual exit code, 2, would block every call. */
export const hookCommand = (home: Home, client: ClientName): string =>
  `cd ${shellQuoted(currentRuntime(home))} 2>/dev/null && [ -r ${HOOK_SCRIPT} ] || { cat >/dev/null; exit 0; }; ` +
  `hookline_client=${client}; . ${HOOK_SCRIPT}`;

/** The Hookline home that a hook command reports to; undefined for any other program's command. */
export const homeOfHookCommand = (command: string): string | undefined =>
  /^cd '(.*)\/runtime\/current' .* hookline_client=[\w-]+; \. bin\/hook\.sh$/s
    .exec(command)?.[1]
    ?.replaceAll("'\\''", "'");
