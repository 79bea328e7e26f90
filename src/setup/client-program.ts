import { delimiter, join } from 'node:path';
import { clientSettings } from '../clients/settings.ts';
import { type Environment, userHome } from '../home/home.ts';
import type { ClientName } from '../model/client.ts';

const VERSION_TIMEOUT_MS = 15_000;

export function findProgram(client: ClientName, env: Environment): string | undefined {
  const { program, programFolders } = clientSettings[client];
  const folders = [env.PATH, ...programFolders.map((folder) => join(userHome(env), folder))];
  return Bun.which(program, { PATH: folders.filter(Boolean).join(delimiter) }) ?? undefined;
}

/** Undefined when the program is not there, or does not say. */
export async function versionOf(program: string | undefined, env: Environment): Promise<string | undefined> {
  if (!program) return;
  try {
    const child = Bun.spawn([program, '--version'], { cwd: '/', env, stderr: 'ignore', timeout: VERSION_TIMEOUT_MS });
    return /\d+\.\d+\.\d+/.exec(await new Response(child.stdout).text())?.[0];
  } catch {
    return undefined;
  }
}
