// The hook's fast path loads this, so both clients share one file that imports only types.
import type { Environment } from '../home/home.ts';
import type { ClientName } from '../model/client.ts';
import type { Origin } from '../model/item.ts';

/** What a hook's surroundings tell about the client that ran it. */
export const origins: Record<ClientName, (env: Environment) => Origin> = {
  'claude-code': (env) => ({
    pid: Number(env.CLAUDE_PID) || undefined,
    version: /(\d+)[.-](\d+)[.-](\d+)/
      .exec(env.AI_AGENT ?? '')
      ?.slice(1)
      .join('.'),
    projectDir: env.CLAUDE_PROJECT_DIR,
    interactive: env.CLAUDE_CODE_ENTRYPOINT === 'cli',
  }),
  // Codex's hooks inherit the environment of whichever terminal started its daemon, so that tells nothing.
  codex: () => ({ pid: process.ppid }),
};
