import { endOfMatch, isNameCharacter, matchAt, type Rule, type Span } from './rule.ts';
import {
  isSecretValue,
  isStandIn,
  looksRandom,
  MAX_NAME_CHARACTERS,
  type Secrecy,
  secrecyOf,
} from './secret-values.ts';

const KEYWORDS = ['pass', 'pwd', 'secret', 'token', 'key', 'auth', 'credential', 'cookie'];
/** Most keywords are the start of another word, such as `tokens` or `author`, and end here. */
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secrets?|token|key|auth(?:orization)?|credentials?|cookie)(?:[_-][\w-]{0,30}|\d{1,3})?/iy;
const CAMEL_END = /[A-Z][a-z][A-Za-z\d]{0,30}/y;
const MAY_SEPARATE = /(?:\\[tnr]|[\\"'`\]\s,]){0,96}(?:[:=>]|value)/y;
/** `=`, `:`, `:=` and `=>`, a type between them, or the `value` that follows a `name` in a list of variables. */
const SEPARATOR =
  /(?:\\{0,7}["'`]\]?)?(?:,?\s{1,40}|,)\\{0,7}"?value\\{0,7}"?: ?|(?:\\{0,7}["'`]\]?)?[ \t]{0,40}(?:: ?(?:str|string|&str) ?=|:=|=>|=(?![=~])|:(?!:))[ \t]{0,40}/y;
const OPENING_QUOTE = /(?:[bf](?=["']))?(\\{0,7}["'`])/y;
const MAX_JUDGED_CHARACTERS = 256;
const BARE_VALUE = new RegExp(`[^\\s"'\`\\\\]{1,${MAX_JUDGED_CHARACTERS}}`, 'y');
const CHAINED_NAME = /[A-Za-z_]{3,40}[=:][A-Za-z_]{3,40}[=:]/y;
const BARE_REST = /[^\s"'`\\&;,]*/y;
const ELEMENT_VALUE = />([^<>\n]{1,256})<\//y;
const CREDENTIALS = /((?:Bearer|Basic|Token|Negotiate|NTLM|ApiKey|Bot|SSWS) {1,4})?([\w.~+/:|-]{4,}=*)(?![\w(])/iy;
const SIGNED_CREDENTIALS = /(?:Digest|OAuth|AWS4-HMAC-SHA256) \w{1,30}=[^\r\n'\\]+/y;
const COOKIES = /[\w.%-]{1,80}=[^\s"'`\\;]+(?:; ?[\w.%-]{1,80}(?:=[^\s"'`\\;]*)?){0,200}/y;
const CODE = /^[A-Za-z_@:&*!][\w.?:]*[([<{]|^[A-Za-z_@][\w?]*(?:\.[A-Za-z_][\w?]*)+!?$|^[[({|>]/;
const NO_ARGUMENT = /-|[A-Z_]+(?!\S)|(?:flags?|options?|argument|and|for|not|the|with|when|[a-z]{2})(?![^\s.,])/y;
const CALL = /[([{]$|[)\]}][,;]?$|env\./;
/** As a person writes it in a prompt, or a program takes it as an argument. */
const SPOKEN_VALUE = /( (?:is:? )?["'`]?)([^\s"'`\\]{5,255}[^\s"'`\\.,;:)])(?=[.,;:)]{0,2}(?:[\s"'`\\]|$))/y;
const MAY_BE_SPOKEN = / is[: ]| [\\"'`]{0,8}[\w+/=.~:|-]{20}/y;
const QUALIFIER = /(?:api|secret|access|private) $/i;
const MAX_QUOTED_CHARACTERS = 8192;

function endOfName(text: string, at: number): number {
  const end = endOfMatch(NAME_END, text, at);
  return end < 0 ? end : Math.max(end, endOfMatch(CAMEL_END, text, end));
}

function startOfName(text: string, at: number): number {
  let start = at;
  while (at - start < MAX_NAME_CHARACTERS && isNameCharacter(text.charCodeAt(start - 1))) start--;
  // In text that holds escaped text, `\n` comes before the first name of a line.
  return text[start - 1] === '\\' && start < at ? start + 1 : start;
}

function headerValue(name: string, text: string, start: number): Span | undefined {
  const end = endOfMatch(/cookie$/i.test(name) ? COOKIES : SIGNED_CREDENTIALS, text, start);
  if (end >= 0) return isStandIn(text.slice(text.indexOf('=', start) + 1, end)) ? undefined : { start, end };
  const [whole, scheme, value = ''] = matchAt(CREDENTIALS, text, start) ?? [];
  if (!whole || isStandIn(value)) return;
  const isSecret = scheme ? value.length >= 8 || /\d/.test(value) : looksRandom(value);
  return isSecret ? { start: start + whole.length - value.length, end: start + whole.length } : undefined;
}

function quotedValue(secrecy: Secrecy, text: string, start: number, quote: string): Span | undefined {
  for (let end = start; end < text.length && end < start + MAX_QUOTED_CHARACTERS && text[end] !== '\n'; end++) {
    if (text.startsWith(quote, end)) return isSecretValue(secrecy, text.slice(start, end)) ? { start, end } : undefined;
    if (text[end] === '\\') end++;
  }
}

/** Without quotes, only a variable, a flag or a parameter has a literal for sure. In code it is mostly another name. */
function bareValue(secrecy: Secrecy, text: string, start: number, isLiteral: boolean): Span | undefined {
  if (!isLiteral && endOfMatch(CHAINED_NAME, text, start) >= 0) return;
  const run = matchAt(BARE_VALUE, text, start)?.[0] ?? '';
  const value = run.replace(/[&;,][\w.-]+=.*|&&.*/, '').replace(/[,;)}\]]{1,8}$/, '');
  const isCode = CODE.test(value) && (!isLiteral || CALL.test(run));
  if (isCode && !value.split('.').some((piece) => /^(?=.*\d)[\w-]{20,}$/.test(piece) && looksRandom(piece))) return;
  if (!isSecretValue(secrecy, value)) return;
  const end =
    value.length === MAX_JUDGED_CHARACTERS ? endOfMatch(BARE_REST, text, start + value.length) : start + value.length;
  if (isLiteral || looksRandom(value)) return { start, end };
  const isName = /^[A-Za-z_]+$/.test(value);
  if (!isName) return /[A-Za-z]/.test(value) && /[\d!@#$%^*]/.test(value) ? { start, end } : undefined;
  const endsSetting = /^[\r\n&]?$/.test(text.charAt(end)) || /^;\w/.test(text.slice(end, end + 2));
  const isWord =
    (text[start - 2] === ':' ? /^[A-Za-z]+$/ : /^[a-z]+$/).test(value) && !/password|passwd|pwd/i.test(value);
  return (secrecy === 'password' || (value.length >= 16 && !/[A-Z]/.test(value))) && endsSetting && isWord
    ? { start, end }
    : undefined;
}

function spokenValue(secrecy: Secrecy, text: string, nameEnd: number): Span | undefined {
  const [, lead = '', value = ''] = matchAt(SPOKEN_VALUE, text, nameEnd) ?? [];
  const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value) && !isStandIn(value);
  const isStated = lead.includes('is');
  const isSecret = isStated
    ? secrecy === 'password' || looksRandom(value)
    : secrecy !== 'hint' && value.length >= 20 && looksRandom(value);
  const start = nameEnd + lead.length;
  return isMixed && isSecret ? { start, end: start + value.length } : undefined;
}

/** `key` alone names too many things. It counts in `api key`, as a variable and in a query string. */
function secrecyAt(text: string, start: number, name: string): Secrecy | undefined {
  if (name.toLowerCase() !== 'key') return secrecyOf(name);
  if (QUALIFIER.test(text.slice(Math.max(0, start - 8), start))) return 'secret';
  return name === 'KEY' || text[start - 1] === '?' || text[start - 1] === '&' ? 'hint' : undefined;
}

function find(text: string, at: number): Span | undefined {
  const nameEnd = endOfName(text, at);
  if (nameEnd < 0 || !suspects(text, at)) return;
  const name = text.slice(startOfName(text, at), nameEnd);
  let secrecy = secrecyAt(text, nameEnd - name.length, name);
  if (!secrecy) return;

  const element = matchAt(ELEMENT_VALUE, text, nameEnd)?.[1];
  if (element)
    return isSecretValue(secrecy, element) ? { start: nameEnd + 1, end: nameEnd + 1 + element.length } : undefined;

  const isFlag = name.startsWith('--');
  const separator = matchAt(SEPARATOR, text, nameEnd)?.[0] ?? (isFlag && text[nameEnd] === ' ' ? ' ' : undefined);
  if (!separator) return spokenValue(secrecy, text, nameEnd);
  const isLiteral = isFlag || (separator === '=' ? !/[a-z]/.test(name) : separator.includes('value'));
  if (isLiteral && /TOKEN$|^--(?:\w+-)*token$/.test(name)) secrecy = 'secret';
  if (isLiteral && name.endsWith('SECRET')) secrecy = 'password';

  const [opening = '', quote] = matchAt(OPENING_QUOTE, text, nameEnd + separator.length) ?? [];
  const start = nameEnd + separator.length + opening.length;
  if (secrecy === 'header') return headerValue(name, text, start);
  if (quote) return quotedValue(secrecy, text, start, quote);
  // `--password to use` is help text, and `--token -v` has no value.
  const isAbsent = separator === ' ' && endOfMatch(NO_ARGUMENT, text, start) >= 0;
  return isAbsent ? undefined : bareValue(secrecy, text, start, isLiteral);
}

/** Code is full of variables named `key`. Before a quote it may end a longer JSON name, which is judged whole. */
const isPlainKey = (text: string, at: number, end: number) =>
  end - at === 3 &&
  text.startsWith('key', at) &&
  !'"\\'.includes(text.charAt(end)) &&
  startOfName(text, at) === at &&
  !secrecyAt(text, at, 'key');

function suspects(text: string, at: number): boolean {
  const end = endOfName(text, at);
  if (end < 0 || isPlainKey(text, at, end)) return false;
  if (endOfMatch(MAY_SEPARATE, text, end) >= 0) return true;
  return (
    text[end] === ' ' && (endOfMatch(MAY_BE_SPOKEN, text, end) >= 0 || text.startsWith('--', startOfName(text, at)))
  );
}

/** A value that its name gives away: in variables, settings, code, headers, flags, query strings and XML. */
export const NAMED_RULE: Rule = { label: 'secret', keywords: KEYWORDS, suspects, find };
