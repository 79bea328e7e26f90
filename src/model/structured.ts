import type { Json } from './json.ts';
import { isNestedTooDeeply } from './json-depth.ts';

/** The object or list that a text spells in JSON. Any other text stays as it is. */
export function structured(text: string | null | undefined): Json | undefined {
  try {
    return text && /^\s*[[{]/.test(text) && !isNestedTooDeeply(text) ? JSON.parse(text) : (text ?? undefined);
  } catch {
    return text;
  }
}
