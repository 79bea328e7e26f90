import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { createHomeFolders, currentHome } from '../../home/home.ts';
import { connect } from '../daemon-client.ts';
import { examples, print } from '../terminal.ts';

const AFTERWARDS =
  "The owner's token changes with it, and browsers that were signed in with that must sign in again. " +
  'Earlier backups stay under the old key, so make a new one.';

async function rotate(): Promise<void> {
  const { adoptSavedSettings, withoutDaemon } = await import('../without-daemon.ts');
  const { rotateKey } = await import('../../care/rotate-key.ts');
  const [home, { env }] = [currentHome(), process];
  createHomeFolders(home);
  adoptSavedSettings(home);

  if (env.HOOKLINE_KEY && !existsSync(home.key)) {
    await print((await rotateKey(home, env)).toString('base64'));
    return console.error(
      `Set HOOKLINE_KEY to this key and restart every daemon. The old key works until the first has started. ${AFTERWARDS}`,
    );
  }
  const key = (await withoutDaemon(home, () => rotateKey(home, env))).toString('base64');
  const done = `${home.key} holds a new key. Keep a copy of it. ${AFTERWARDS}`;
  if (env.HOOKLINE_KEY) {
    env.HOOKLINE_KEY = key;
    await print(key);
    console.error(`${done} Set HOOKLINE_KEY to it, or unset that: the old key no longer opens the store.`);
  } else await print(done);
  await (await connect(home)).query('mutation { finishWipe }');
}

export default (command: Command) =>
  command
    .description('Manage the master key')
    .addHelpText('after', examples('hookline key rotate'))
    .command('rotate')
    .description('Replace the master key. With HOOKLINE_KEY set, it prints the new one')
    .addHelpText('after', examples('hookline key rotate'))
    .action(rotate);
