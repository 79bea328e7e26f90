import { hostname } from 'node:os';
import { LRUCache } from 'lru-cache';
import type { Payload } from '../clients/catalogues.ts';
import { clientFolders } from '../clients/folders.ts';
import { hookDialects, outputFilesOfHook } from '../clients/hooks.ts';
import type { Config } from '../home/config.ts';
import type { Environment } from '../home/home.ts';
import { processInfo } from '../home/processes.ts';
import { projectOf } from '../home/project.ts';
import type { HookEvent } from '../model/hook-event.ts';
import type { Item, ItemMeta, SessionRecord } from '../model/item.ts';
import { asText } from '../model/json.ts';
import { MAX_ID_CHARACTERS } from '../model/limits.ts';
import { parseObject } from '../model/parse-object.ts';
import { Problem } from '../model/problem.ts';
import { createRedactor, type Redactor } from '../privacy/redactor.ts';
import { readOutputFile } from './output-file.ts';
import { hookRecord } from './records.ts';

const MAX_CACHED_LOOKUPS = 1000;
const LOOKUP_TTL_MS = 10_000;

export function checkedId(value: unknown, what: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses
  const isPlain = typeof value === 'string' && value.isWellFormed() && !/[\x00-\x1f\x7f]/.test(value);
  if (isPlain && value.length > 0 && value.length <= MAX_ID_CHARACTERS) return value;
  throw new Problem('invalid', `${what} must be a string of 1 to ${MAX_ID_CHARACTERS} printable characters.`);
}

/** The payload as the client sent it, for the guard. Throws a Problem that names what is wrong with it. */
export function parsePayload(text: string): Payload {
  const payload: Payload = parseObject(text, 'The payload');
  checkedId(payload.session_id, "The payload's session_id");
  checkedId(payload.hook_event_name, "The payload's hook_event_name");
  return payload;
}

/** Turns hook events into redacted records. The daemon and the hook's slow path share it. */
export function createNormaliser(config: () => Config, env: Environment) {
  const redactors = new WeakMap<Config, Redactor>();
  const redactor = () => redactors.getOrInsertComputed(config(), ({ privacy }) => createRedactor(privacy.redact));
  const lookups = { max: MAX_CACHED_LOOKUPS, ttl: LOOKUP_TTL_MS };
  const projects = new LRUCache<string, string>({ ...lookups, memoMethod: projectOf });
  const processes = new LRUCache({
    ...lookups,
    memoMethod: (pid: number) => processInfo(pid) ?? { name: '', start: 'gone' },
  });

  function localMeta({ client, origin }: HookEvent, payload: Payload, redact: Redactor): ItemMeta {
    const folder = origin.projectDir ? redact.text(origin.projectDir) : asText(payload.cwd);
    const running = origin.pid ? processes.memo(origin.pid) : undefined;
    const isClient = running && hookDialects[client].isClientProcess(running.name);
    return {
      version: origin.version,
      interactive: origin.interactive,
      project: folder && projects.memo(folder),
      pid: isClient ? origin.pid : undefined,
      processStart: isClient ? running.start : undefined,
      machine: env.HOOKLINE_DATABASE_URL ? hostname() : undefined,
    };
  }

  /**
   * The hook's record first, then those of the files that it points to. Only for an event from this machine
   * (`isLocal`) are paths and pids looked at. `sent` is `parsePayload(event.text)`.
   */
  function normalise(event: HookEvent, sent: Payload, isLocal: boolean): SessionRecord[] {
    const { id, at, client, origin } = event;
    const redact = redactor();
    const text = event.text.trim();
    const body = redact.json(text);
    const payload: Payload = body === text ? sent : JSON.parse(body);
    const sessionId = String(payload.session_id);
    const meta = isLocal
      ? localMeta(event, payload, redact)
      : { version: origin.version, interactive: origin.interactive };
    const item: Item = { kind: 'hook', name: id, at, meta, body };
    const records = [hookRecord(sessionId, client, item, payload)];
    if (!isLocal || client === 'bridge') return records;
    for (const path of outputFilesOfHook(client, sent)) {
      const file = readOutputFile(path, clientFolders(client, config(), env), redact, at);
      if (file) records.push({ sessionId, client, item: file, facts: [] });
    }
    return records;
  }

  return { normalise, redactor, projectOf: (folder: string) => projects.memo(folder) };
}
export type Normaliser = ReturnType<typeof createNormaliser>;
