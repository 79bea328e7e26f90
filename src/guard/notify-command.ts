import { type Environment, userHome } from '../home/home.ts';

const TIMEOUT_MS = 10_000;

export interface Notice {
  event: 'needs_you' | 'finished' | 'limit_reached' | 'warning' | 'test';
  message: string;
  sessionId?: string;
  project?: string;
}

/** The notice reaches the command as variables and on stdin, never as shell text. Resolves to what went wrong, if anything. */
export async function runNotify(command: string, notice: Notice, env: Environment): Promise<string | undefined> {
  const child = Bun.spawn(['/bin/sh', '-c', command], {
    cwd: userHome(env),
    env: {
      ...env,
      HOOKLINE_KEY: undefined,
      HOOKLINE_DATABASE_URL: undefined,
      HOOKLINE_EVENT: notice.event,
      HOOKLINE_MESSAGE: notice.message,
      HOOKLINE_SESSION: notice.sessionId ?? '',
      HOOKLINE_PROJECT: notice.project ?? '',
    },
    stdio: [Buffer.from(`${JSON.stringify(notice)}\n`), 'ignore', 'ignore'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  const code = await child.exited;
  if (child.signalCode)
    return `The notify command was ended by ${child.signalCode}; it may run for ${TIMEOUT_MS / 1000} s.`;
  return code === 0 ? undefined : `The notify command exited with ${code}.`;
}
