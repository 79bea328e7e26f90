import { resolve } from 'node:path';
import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import { Problem } from '../../model/problem.ts';
import { connect } from '../daemon-client.ts';
import { requireConsent } from '../require-consent.ts';
import { counted, examples, print } from '../terminal.ts';

interface Options {
  key?: string;
  allowDamage?: boolean;
  yes?: boolean;
}

export default (command: Command) =>
  command
    .description('Check a backup, and put it in place of the store')
    .argument('<file>', 'a file that `hookline backup` wrote')
    .option('--key <file>', "the master.key that it was made under, if that is not this home's")
    .option('--allow-damage', 'restore it even if some of its blocks or rows are damaged')
    .option('-y, --yes', 'do not ask before replacing a store that has sessions')
    .addHelpText('after', examples('hookline restore hookline.db', 'hookline restore hookline.db --key old/master.key'))
    .action(async (file: string, { key, allowDamage, yes }: Options) => {
      const { adoptSavedSettings, withoutDaemon } = await import('../without-daemon.ts');
      const { requireEmbeddedStore } = await import('../../care/backup.ts');
      const { prepareRestore } = await import('../../care/restore.ts');
      const { readKeyFile } = await import('../../privacy/master-key.ts');
      const home = currentHome();
      adoptSavedSettings(home);
      requireEmbeddedStore(process.env);
      using backup = await prepareRestore(home, process.env, resolve(file), key ? readKeyFile(key) : undefined);
      const { damage, presentCount } = backup;
      if (damage[0] && !allowDamage)
        throw new Problem('invalid', `${file}: ${damage[0].message} To restore the rest, add --allow-damage.`);
      const sessions = counted(backup.sessionCount, 'session');
      const present = presentCount ? `has ${counted(presentCount, 'session')}` : 'cannot be opened';
      if (presentCount !== 0)
        await requireConsent(`This replaces the store, which ${present}, with the backup's ${sessions}.`, yes);

      const kept = await withoutDaemon(home, backup.apply);
      await print(`Restored ${sessions}.${kept ? ` The store that was here is kept as ${kept}.` : ''}`);
      if (backup.disconnects) await print("Nothing is sent to a team's server until you run `hookline connect` again.");
      await connect(home);
    });
