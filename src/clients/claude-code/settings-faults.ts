import { z } from 'zod';
import { asObject, type Json } from '../../model/json.ts';
import { hookTableFaults, type SettingsFault, shapeFaults } from '../hook-table-faults.ts';
import { claudeCodeCatalogue } from './catalogue.ts';

const flag = z.boolean().optional();
const text = z.string().optional();
const shared = {
  if: text,
  timeout: z.number().positive().optional(),
  onFailure: z.enum(['continue', 'block']).optional(),
  statusMessage: text,
  once: flag,
};
const handler = z.discriminatedUnion('type', [
  z.object({
    ...shared,
    type: z.literal('command'),
    command: z.string(),
    args: z.array(z.string()).optional(),
    async: flag,
  }),
  z.object({
    ...shared,
    type: z.literal('http'),
    url: z.string(),
    headers: z.record(z.string(), z.string()).optional(),
  }),
  z.object({ ...shared, type: z.literal('mcp_tool'), server: z.string(), tool: z.string() }),
  z.object({ ...shared, type: z.enum(['prompt', 'agent']), prompt: z.string() }),
]);

/** Common settings whose type is certain. A bad value in one of them voids the file. */
const otherSettings = z.object({
  cleanupPeriodDays: z.number().optional(),
  disableAllHooks: flag,
  includeCoAuthoredBy: flag,
  model: text,
  env: z.looseObject({}).optional(),
  permissions: z.looseObject({}).optional(),
});

/** A malformed handler for one of these voids the file. For other events, only the handler is lost. */
const GATES = ['PreToolUse', 'PermissionRequest'];

export function claudeCodeSettingsFaults(_path: string, value: Json): SettingsFault[] {
  const settings = asObject(value) ?? {};
  const faults = [
    ...shapeFaults(otherSettings, value, [], true),
    ...hookTableFaults(claudeCodeCatalogue, settings.hooks, handler, (event) => GATES.includes(event)),
  ];
  if (settings.disableAllHooks === true)
    faults.push({
      at: ['disableAllHooks'],
      message: 'disableAllHooks switches off all hooks',
      fix: 'Remove disableAllHooks.',
      dropsAll: true,
    });
  return faults;
}
