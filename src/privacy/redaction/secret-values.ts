import { MARKER_START } from './rule.ts';

/**
 * How much a name says about its value. Any text can be a `password`; a `secret` is one word; a `hint` such as
 * `token` or `CACHE_KEY` counts only when the value looks random.
 */
export type Secrecy = 'header' | 'password' | 'secret' | 'hint';

export const MAX_NAME_CHARACTERS = 80;

const STAGE = String.raw`(?:_?(?:\d+|prod|production|dev|staging|test|live|old|new|base|value|b64|base64|confirm\w*))?$`;
const HEADER_NAME = /(?:^|_)(?:authorization|cookie)$/;
const PASSWORD_NAME = new RegExp(
  `(?:password|passwd|passphrase|(?<!first|second|last|single|one|depth|render)_pass|_pwd)${STAGE}`,
);
const SECRET_NAME = new RegExp(
  '(?:secret|(?:api|access|secret|private|signing|encryption|master|account|license|hookline|threads)_?key|' +
    `(?:api|access|auth|refresh|bearer|session|private|bot|id|oauth|github|gh|npm|slack|vault)_?token)${STAGE}`,
);
const HINT_NAME = /(?:token|secrets?|password|credentials?|_key|(?:^|_)(?:auth|pwd))(?:_|\d*$)/;
const HARMLESS_NAME =
  /(?:public|publishable|page|cache|idempotency|primary|foreign|sort|partition|object|s3|row|dedup\w*)_(?:key|token)|_(?:ids?|uuid|name|url|uri|path|file|dir|type|hash|sha\d*|digest|arn|at|count|source|env|var|prefix|fingerprint)$/;

export function secrecyOf(name: string): Secrecy | undefined {
  if (name.length > MAX_NAME_CHARACTERS) return;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();
  if (HEADER_NAME.test(words)) return 'header';
  if (PASSWORD_NAME.test(words)) return 'password';
  if (SECRET_NAME.test(words)) return 'secret';
  if (HINT_NAME.test(words) && !HARMLESS_NAME.test(words)) return 'hint';
}

const REFERENCE =
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*\b|\$\d$|#\{|\{\{|\{[\w.]+\}|\{[a-z_.]+$|<[a-zA-Z_ -]+(?:>|$)|%[\w(]+[%)]|%[sv](?!\w)|~?\.{0,2}(?:\/[a-z_.][a-z\d_.-]*){2,}$|(?:env|op|vault):)/;
const STAND_IN =
  /^(?:[\W_]*|x+|your[\w -]*|.*\.\.\.|true|false|null|nil|none|undefined|str|string|text|bytes|object|number|boolean|required|optional|include|omit|same-origin|\W*redacted\W*|password|secret)$/i;

/** Text that stands where a secret would: a variable, a type, a mask, or our own marker. */
export const isStandIn = (value: string): boolean =>
  value.startsWith(MARKER_START) || REFERENCE.test(value) || STAND_IN.test(value);

const classOf = (character: string) => (character <= '9' ? 0 : character <= 'Z' ? 1 : 2);

/** Generated text switches between digits, capitals and small letters far more often than words and names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /[^\w+/=.~:|-]/.test(value)) return false;
  const characters = value.slice(0, 200).replace(/[\W_]/g, '');
  let switches = 0;
  for (let index = 1; index < characters.length; index++) {
    const [before, after] = [classOf(characters.charAt(index - 1)), classOf(characters.charAt(index))];
    if (before !== after && !(before === 1 && after === 2)) switches++;
  }
  return switches >= 3 && switches >= characters.length * (/\d/.test(characters) ? 0.18 : 0.24);
}

/** Judges a literal: the content of quotes, a JSON string or an environment variable. */
export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (isStandIn(value)) return false;
  if (secrecy === 'header') return true;
  if (secrecy === 'hint') return looksRandom(value);
  if (secrecy === 'secret') return value.length >= 6 && !/\s/.test(value) && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
  const isSentence = /\S \S/.test(value) && /\bpass(?:word|phrase)s?\b|\bmust\b|\bblank\b|\binvalid\b/i.test(value);
  return value.length >= 3 && !isSentence;
}
