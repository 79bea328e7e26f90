import { asObject, type JsonObject } from './json.ts';
import { isNestedTooDeeply } from './json-depth.ts';
import { MAX_JSON_DEPTH } from './limits.ts';
import { Problem } from './problem.ts';

/** `what` begins the error's sentence. The parser's own message is left out, because it quotes the text. */
export function parseObject(text: string, what: string): JsonObject {
  if (isNestedTooDeeply(text))
    throw new Problem('invalid', `${what} is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Problem('invalid', `${what} is ${text.trim() ? 'not valid JSON' : 'empty'}; it must be one JSON object.`);
  }
  const object = asObject(value);
  if (!object) throw new Problem('invalid', `${what} must be a JSON object.`);
  return object;
}
