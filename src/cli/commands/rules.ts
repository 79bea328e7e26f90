import type { Command } from 'commander';
import { limitOption } from '../options.ts';
import { examples } from '../terminal.ts';

const actions = () => import('../rule-actions.ts');

export default (command: Command) => {
  command
    .description('Write, check and try the rules that deny, hold or flag calls')
    .addHelpText('after', examples('hookline rules init', 'hookline rules test'));
  command
    .command('init')
    .description('Write a commented starter set, unless there is a rules file already')
    .addHelpText('after', examples('hookline rules init'))
    .action(async () => (await actions()).initRules());
  command
    .command('check')
    .description('Report the mistakes in a rules file, by line')
    .argument('[file]', "by default your rules, and this project's")
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('hookline rules check'))
    .action(async (file: string | undefined, options: { json?: boolean }) =>
      (await actions()).checkRules(file, options),
    );
  command
    .command('test')
    .description('List what a rules file would have caught in the recorded history')
    .argument('[file]', 'by default your rules')
    .addOption(limitOption(50))
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('hookline rules test', 'hookline rules test draft.toml'))
    .action(async (file: string | undefined, options: { json?: boolean; limit: number }) =>
      (await actions()).testRules(file, options),
    );
};
