import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';

export const canAsk = (): boolean => isatty(0) && isatty(1);

/** Ctrl-C and the end of input give an empty answer. */
export async function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question(question).catch(() => ''), closed]);
  lines.close();
  return answer.trim();
}

/** Only a typed yes counts. */
export const confirm = async (question: string): Promise<boolean> => /^y(es)?$/i.test(await ask(`${question} [y/N] `));
