import { asObject, type Json, type JsonObject } from '../model/json.ts';
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from '../model/limits.ts';
import type { Redactor } from '../privacy/redactor.ts';
import { checkedId } from '../record/normaliser.ts';

const CUT_MARK = '[cut by Hookline]';
const FIRST_KEPT_LENGTH = MAX_BODY_BYTES / 4;
/** Ids and paths stay whole however much must go. */
const MIN_KEPT_CHARACTERS = 1024;

function cut(value: Json | undefined, kept: number, depth: number): Json | undefined {
  if (typeof value === 'string') {
    const length = Math.max(kept, MIN_KEPT_CHARACTERS);
    return value.length > length ? value.slice(0, length).toWellFormed() + CUT_MARK : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_JSON_DEPTH) return CUT_MARK;
  if (Array.isArray(value)) {
    const elements = value.slice(0, kept).map((element) => cut(element, kept, depth + 1) ?? null);
    return value.length > kept ? [...elements, CUT_MARK] : elements;
  }
  const fields = Object.entries(value).slice(0, depth === 0 ? Math.max(kept, MIN_KEPT_CHARACTERS) : kept);
  return Object.fromEntries(
    fields.map(([name, field]) => [name.slice(0, MIN_KEPT_CHARACTERS), cut(field, kept, depth + 1)]),
  );
}

function idOr(value: unknown, standIn: string): string {
  try {
    return checkedId(value, 'An id');
  } catch {
    return standIn;
  }
}

function parseOrWrap(text: string, redactor: Redactor): JsonObject {
  try {
    JSON.parse(text);
    // Before the cut, which could leave half of a secret that no rule would know.
    return asObject(JSON.parse(redactor.json(text))) ?? { text: redactor.text(text) };
  } catch {
    return { text: redactor.text(text) };
  }
}

/** Makes whatever a client sent into a payload that intake takes, and keeps as much of it as the limits allow. */
export function fitPayload(text: string, redactor: Redactor): { text: string; isCut: boolean } {
  const sent = parseOrWrap(text, redactor);
  const names = {
    session_id: idOr(sent.session_id, 'unknown'),
    hook_event_name: idOr(sent.hook_event_name, 'Unreadable'),
  };
  const payload = { ...names, ...sent, ...names };
  for (let kept = FIRST_KEPT_LENGTH; ; kept >>= 2) {
    const fitted = JSON.stringify(cut(payload, kept, 0));
    if (Buffer.byteLength(fitted) > MAX_BODY_BYTES) continue;
    return { text: fitted, isCut: kept < FIRST_KEPT_LENGTH || fitted.includes(CUT_MARK) };
  }
}
