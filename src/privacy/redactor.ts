/**
 * Every hook and transcript line passes through here, and nearly all of them hold no secret. So JSON is scanned as it
 * is, once, and only a string in which a rule suspects something is decoded. Secrets are judged and replaced in decoded
 * text alone: the result is valid JSON, and all bytes outside the changed strings stay as they were.
 */
import { CREDENTIAL_RULES } from './redaction/credential-rules.ts';
import { createCustomRedaction, isLink } from './redaction/custom-patterns.ts';
import { decodeString, stringAfter, stringAround, stringsOfValue } from './redaction/json-strings.ts';
import { createKeywordScanner } from './redaction/keyword-scanner.ts';
import { NAMED_RULE } from './redaction/named-rule.ts';
import { continuesPrivateKey, opensPrivateKey, PRIVATE_KEY_RULE } from './redaction/private-key-rule.ts';
import { endOfMatch, markerFor, type Rule, type Span } from './redaction/rule.ts';
import { isSecretValue, secrecyOf } from './redaction/secret-values.ts';
import { TOKEN_RULES } from './redaction/token-rules.ts';

export interface Redactor {
  text(plain: string): string;
  /** Takes valid JSON, and returns the same string when it holds no secret. */
  json(serialised: string): string;
}

/** Past this depth, JSON within a string within JSON is treated as plain text. */
const MAX_NESTING = 6;
/** A replacement can lay bare the start of another secret, so changed text is read again. */
const MAX_PASSES = 4;

/** JSON may spell any character as an escape, and so hide a keyword from the scan. */
const NEEDLESS_ESCAPE: Pick<Rule, 'keywords' | 'suspects'> = {
  keywords: [2, 3, 4, 5, 6, 7].map((digit) => `u00${digit}`),
  suspects: (serialised, at) => serialised[at - 1] === '\\',
};
const RULES = [...TOKEN_RULES, PRIVATE_KEY_RULE, ...CREDENTIAL_RULES, NAMED_RULE];
const scanText = createKeywordScanner(RULES);
const scanJson = createKeywordScanner([...RULES, NEEDLESS_ESCAPE]);

const BEFORE_VALUE = /\s*:\s*/y;
const BEFORE_PAIRED_VALUE = /\s*,\s*"value"\s*:\s*/y;
const OBJECTS = /\[?\s*\{/y;
const BEFORE_NEXT_STRING = /\s*,\s*(?=")/y;

const suspectAt = (rule: Pick<Rule, 'suspects'>, json: string, at: number) =>
  rule.suspects(json, at) ? at : undefined;

function secretAt(rule: Rule, text: string, at: number) {
  const span = rule.find(text, at);
  return span && { ...span, label: rule.label };
}

function replaceSecrets(text: string): string {
  let result = '';
  let copied = 0;
  for (let secret = scanText(text, 0, secretAt); secret; secret = scanText(text, copied, secretAt)) {
    result += text.slice(copied, Math.max(copied, secret.start)) + markerFor(secret.label);
    copied = secret.end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

function isJsonContainer(text: string): boolean {
  if (!/^\s*(?:\{\s*"|\[\s*["{[])/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** `extraPatterns` are regular expressions; all that they match is replaced too. */
export function createRedactor(extraPatterns: string[]): Redactor {
  const redactCustom = createCustomRedaction(extraPatterns);

  function redactText(text: string, nesting: number): string {
    if (nesting < MAX_NESTING && isJsonContainer(text)) return redactCustom(redactJson(text, nesting + 1));
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const redacted = redactCustom(replaceSecrets(text));
      if (redacted === text) break;
      text = redacted;
    }
    return text;
  }

  function redactJson(json: string, nesting: number): string {
    // The user's patterns have no keywords, and an escaped slash can lie within any token.
    const readsAll = extraPatterns.length > 0 || json.includes('\\/');
    let result = '';
    let copied = 0;
    let position = 0;

    function nextString(): Span | undefined {
      if (readsAll) return stringAfter(json, position);
      const at = scanJson(json, position, suspectAt);
      return at === undefined ? undefined : stringAround(json, at);
    }

    function rewrite(span: Span, redact: (value: string) => string): string {
      const value = decodeString(json, span);
      const redacted = redact(value);
      if (redacted !== value) {
        result += json.slice(copied, span.start) + JSON.stringify(redacted);
        copied = span.end;
      }
      position = span.end;
      return value;
    }

    function rewriteUnder(name: string, valueStart: number): void {
      const outer = secrecyOf(name);
      if (!outer) return;
      const isString = json[valueStart] === '"';
      // What a hint holds is judged by its own names.
      if (outer === 'hint' && endOfMatch(OBJECTS, json, valueStart) >= 0) return;
      let inner = outer;
      for (const span of stringsOfValue(json, valueStart)) {
        const isKey = !isString && endOfMatch(BEFORE_VALUE, json, span.end) >= 0;
        const value = rewrite(span, (value) => {
          const redacted = redactText(value, nesting);
          const isSecret = !isKey && (isSecretValue(outer, redacted) || isSecretValue(inner, redacted));
          return isSecret ? markerFor(NAMED_RULE.label) : redacted;
        });
        if (isKey) inner = secrecyOf(value) ?? outer;
      }
    }

    function rewriteKeyLines(): void {
      while (endOfMatch(BEFORE_NEXT_STRING, json, position) >= 0) {
        const span = stringAfter(json, position);
        if (!span || endOfMatch(BEFORE_VALUE, json, span.end) >= 0) return;
        if (!continuesPrivateKey(decodeString(json, span))) return;
        rewrite(span, (line) => line.replace(/[A-Za-z\d/].*/, markerFor(PRIVATE_KEY_RULE.label)));
      }
    }

    for (let span = nextString(); span; span = nextString()) {
      const { start, end } = span;
      const value = rewrite(span, (value) =>
        readsAll && isLink(json, start, value) ? value : redactText(value, nesting),
      );
      const valueStart = Math.max(endOfMatch(BEFORE_VALUE, json, end), endOfMatch(BEFORE_PAIRED_VALUE, json, end));
      if (valueStart >= 0) rewriteUnder(value, valueStart);
      else if (opensPrivateKey(value.slice(-80))) rewriteKeyLines();
    }
    return copied === 0 ? json : result + json.slice(copied);
  }

  return { text: (plain) => redactText(plain, 0), json: (serialised) => redactJson(serialised, 0) };
}
