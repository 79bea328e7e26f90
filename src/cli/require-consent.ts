import { Problem } from '../model/problem.ts';
import { canAsk, confirm } from './confirm.ts';
import { printable } from './terminal.ts';

/** Throws unless `--yes` was given or a person agrees. `consequence` is one or more whole sentences. */
export async function requireConsent(consequence: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!canAsk()) throw new Problem('invalid', `${consequence} Add --yes to go ahead.`);
  if (!(await confirm(`${printable(consequence)} Go ahead?`))) throw new Problem('invalid', 'Nothing was changed.');
}
