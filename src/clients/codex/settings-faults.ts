import { z } from 'zod';
import { asObject, type Json, type JsonObject } from '../../model/json.ts';
import { hookTableFaults, type SettingsFault, shapeFaults } from '../hook-table-faults.ts';
import { codexCatalogue } from './catalogue.ts';

const shared = { timeout: z.int().nonnegative().nullish(), onFailure: z.enum(['continue', 'block']).optional() };
const handler = z.discriminatedUnion(
  'type',
  [
    z.object({ ...shared, type: z.literal('command'), command: z.string(), async: z.boolean().optional() }),
    z.object({ ...shared, type: z.literal('mcp_tool'), server: z.string(), tool: z.string() }),
    z.object({ type: z.enum(['prompt', 'agent']) }),
  ],
  'Codex runs only "command" and "mcp_tool" handlers, and has no "http" type',
);

const tableFaults = (table: Json | undefined) => hookTableFaults(codexCatalogue, table, handler, () => true);

function configFaults(config: JsonObject): SettingsFault[] {
  // The rest of this table is the record of trusted hooks, and the folders of managed ones.
  const { state, managed_dir, windows_managed_dir, ...events } = asObject(config.hooks) ?? {};
  const faults = tableFaults(events);
  if (asObject(config.features)?.hooks === false)
    faults.push({
      at: ['features', 'hooks'],
      message: 'features.hooks = false switches off all hooks',
      fix: 'Remove that line.',
      dropsAll: true,
    });
  return faults;
}

export function codexSettingsFaults(path: string, value: Json): SettingsFault[] {
  const file = asObject(value);
  if (!file) return shapeFaults(z.object({}), value, [], true);
  if (path.endsWith('.toml')) return configFaults(file);
  const { hooks, description, ...unknown } = file;
  const strays = Object.keys(unknown).map((key) => ({
    at: [key],
    message: `Codex does not know the top-level key ${key}, so every hook in this file is dropped`,
    fix: 'Keep only "hooks" and "description" at the top level.',
    dropsAll: true,
  }));
  return [...strays, ...tableFaults(hooks)];
}
