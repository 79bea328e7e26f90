// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const TERMINAL_COLOURS = /\x1b\[[\d;]*[mK]/g;
/** Joiners and the emoji selector are left alone, since ordinary words and pictures are written with them. */
const HIDDEN = /(?![\t\n]|\u200c|\u200d|\ufe0f)[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** A command must read as it runs, so characters that hide or reorder text are spelled out. */
export const spelledOut = (text: string): string =>
  text.replace(HIDDEN, (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`);

/** The same, for text whose lines may end in CRLF. */
export const visible = (text: string): string => spelledOut(text.replaceAll('\r\n', '\n'));

/** For what a program printed. A lone carriage return redraws a progress line. */
export const plainOutput = (text: string): string => text.replace(TERMINAL_COLOURS, '').replace(/\r(?!\n)/g, '\n');
