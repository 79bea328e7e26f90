import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import { messageOf } from '../../model/problem.ts';
import { connect } from '../daemon-client.ts';
import { requireConsent } from '../require-consent.ts';
import { counted, examples, print, printable, printJson } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Write a consistent copy of the store to one file, while recording goes on')
    .argument('<file>', 'the file to write')
    .option('-y, --yes', 'replace the file if it exists')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline backup ~/backups/hookline.db'))
    .action(async (given: string, { yes, json }: { yes?: boolean; json?: boolean }) => {
      const { backUp, checkBackupPlace, requireEmbeddedStore } = await import('../../care/backup.ts');
      const [home, file] = [currentHome(), resolve(given)];
      (await import('../without-daemon.ts')).adoptSavedSettings(home);
      requireEmbeddedStore(process.env);
      checkBackupPlace(home, file);
      if (existsSync(file)) await requireConsent(`This replaces ${file}.`, yes);
      // Any query first stores what waits. A backup is wanted most when no daemon can start, so it goes on without.
      await connect(home)
        .then((daemon) => daemon.query('{ __typename }'))
        .catch((error) => console.error(printable(`Events that wait in the queue are left out. ${messageOf(error)}`)));
      const made = backUp(home, file);
      const key = existsSync(home.key) ? home.key : 'HOOKLINE_KEY';
      if (json) return printJson({ file, ...made, key });
      await print(`Wrote ${counted(made.sessionCount, 'session')} to ${file} (${(made.bytes / 1e6).toFixed(1)} MB).`);
      await print(`It is encrypted, and useless without the key: keep a copy of ${key} too, in another place.`);
    });
