import { isatty } from 'node:tty';

export const isTerminal = isatty(1);

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };
export type Style = keyof typeof CODES;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it replaces
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Recorded text must not move the cursor, retitle the window or reorder a line. Newlines and tabs stay. */
export const printable = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(CONTROLS, (control) => (control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd'));

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' ').trim());

/** Colour only on a terminal, and not under NO_COLOR. */
export const styled = (style: Style | undefined, text: string): string =>
  style && isTerminal && !process.env.NO_COLOR ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;

export const terminalWidth = (): number => (isTerminal && process.stdout.columns) || Infinity;

/** Waits for a slow reader, so that a long output is never cut short. */
export async function print(text: string): Promise<void> {
  await Bun.write(Bun.stdout, `${text}\n`);
}

/** JSON escapes the C0 controls itself. The others are escaped here, which leaves the value the same. */
export const jsonText = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const printJson = (value: unknown): Promise<void> => print(jsonText(value, 2));

/** The text that ends a command's `--help`. */
export const examples = (...lines: string[]): string =>
  `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
