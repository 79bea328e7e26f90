// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const TERMINAL_COLOURS = /\x1b\[[\d;]*[mK]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it replaces
const HIDDEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]/g;

/** A command must read as it runs, so characters that hide or reorder text are spelled out. */
export const visible = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(HIDDEN, (hidden) => `‹U+${hidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`);

/** For what a program printed. A lone carriage return redraws a progress line. */
export const plainOutput = (text: string): string => text.replace(TERMINAL_COLOURS, '').replace(/\r(?!\n)/g, '\n');
