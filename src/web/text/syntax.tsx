import { memo } from 'react';
import { parse } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';

const COLOURED = new Set(['keyword', 'string', 'class', 'property', 'entity', 'comment']);
/** Longer text stays plain, so that one huge file cannot hold up the page. */
const MAX_HIGHLIGHTED_CHARACTERS = 30_000;

/** `language` is a name, an alias or a file's extension. Tokens become elements: no text is ever read as HTML. */
export const Syntax = memo(({ text, language = '' }: { text: string; language?: string }) => {
  const known = languages.find(({ id }) => id === lang(language));
  if (!known || text.length > MAX_HIGHLIGHTED_CHARACTERS) return text;
  const { lines } = parse(text, known.config);
  // What is shown must be what was recorded, whatever a grammar makes of it.
  if (lines.map(({ tokens }) => tokens.map(({ value }) => value).join('')).join('\n') !== text) return text;
  return lines.flatMap(({ tokens, index }) => [
    index > 0 && '\n',
    ...tokens.map(({ type, value }, place) =>
      COLOURED.has(type) ? (
        <span key={`${index} ${place}`} className={`token-${type}`}>
          {value}
        </span>
      ) : (
        value
      ),
    ),
  ]);
});
