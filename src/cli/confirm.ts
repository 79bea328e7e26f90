import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';

export const canAsk = (): boolean => isatty(0) && isatty(1);

/** Only a typed yes counts: not Enter alone, Ctrl-C or the end of input. */
export async function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question(`${question} [y/N] `).catch(() => ''), closed]);
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
