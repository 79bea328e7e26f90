const MAX_LINE_CHARACTERS = 200;
export const MAX_TITLE_CHARACTERS = 120;

export function shortLine(text: string, maxCharacters = MAX_LINE_CHARACTERS): string {
  const line = text
    .slice(0, 4 * maxCharacters)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > maxCharacters ? `${line.slice(0, maxCharacters - 1).toWellFormed()}…` : line;
}
