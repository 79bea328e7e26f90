// Codex keeps trust in config.toml, as [hooks.state."<file>:<event>:<group>:<index>"], with a hash of the definition.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readToml } from '../../home/read-toml.ts';
import { editUserFile } from '../../home/user-files.ts';
import type { HookTrust, PlacedHandler } from '../../model/client-settings.ts';
import { asObject } from '../../model/json.ts';

export const HOOKS_FILE = 'hooks.json';
const CONFIG_FILE = 'config.toml';

const snakeCase = (event: string) => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** Codex resolves links in the folder's path only when CODEX_HOME names it. */
const keysOf = (folder: string, { event, group, index }: PlacedHandler) =>
  [folder, realpathSync(folder)].map((form) => `${join(form, HOOKS_FILE)}:${snakeCase(event)}:${group}:${index}`);

/** Over JSON with sorted keys and the defaults filled in. This covers the fields that Hookline's handlers have. */
function hashOf({ event, matcher, handler }: PlacedHandler): string {
  const { async = false, command, timeout, type } = handler;
  const definition = { event_name: snakeCase(event), hooks: [{ async, command, timeout, type }], matcher };
  return `sha256:${Bun.SHA256.hash(JSON.stringify(definition), 'hex')}`;
}

const statesIn = (folder: string) => asObject(asObject(readToml(join(folder, CONFIG_FILE)).hooks)?.state) ?? {};

export const codexTrust: HookTrust = {
  howToGrant: 'Start `codex`, and trust the hooks when it says "Hooks need review", or later with /hooks.',

  withheldFrom(folder, handlers) {
    const states = statesIn(folder);
    const isTrusted = (placed: PlacedHandler) =>
      keysOf(folder, placed)
        .map((key) => asObject(states[key]))
        .some((state) => state?.trusted_hash === hashOf(placed) && state.enabled !== false);
    return handlers.filter((placed) => !isTrusted(placed));
  },

  async forget(folder, handlers) {
    const keys = handlers.flatMap((placed) => keysOf(folder, placed));
    const states = statesIn(folder);
    if (!keys.some((key) => key in states)) return;
    const { parse, patch } = await import('@decimalturn/toml-patch');
    editUserFile(join(folder, CONFIG_FILE), (text = '') => {
      const config = parse(text);
      for (const key of keys) delete config.hooks.state[key];
      const edited = patch(text, config);
      // Patching the emptied table away would take the comments below it along.
      const isEmpty = Object.keys(config.hooks.state).length === 0;
      return isEmpty ? edited.replace(/(?:^\r?\n)?^\[hooks\.state\]\r?\n/m, '') : edited;
    });
  },
};
