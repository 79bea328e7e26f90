import { z } from 'zod';
import type { Catalogue } from '../model/catalogue.ts';
import { asObject, type Json } from '../model/json.ts';
import { similarName } from '../model/similar-name.ts';
import type { Fault } from '../model/verdict.ts';

export interface SettingsFault extends Fault {
  /** The keys and indexes that lead to it. */
  at: (string | number)[];
  /** The client runs no hook of this file, or none at all. */
  dropsAll: boolean;
  isUnknownEvent?: boolean;
}

/** Where the value does not fit the schema. */
export function shapeFaults(
  schema: z.ZodType,
  value: unknown,
  at: SettingsFault['at'],
  dropsAll: boolean,
): SettingsFault[] {
  return (schema.safeParse(value).error?.issues ?? []).map((issue) => {
    const path = [...at, ...issue.path.filter((key) => typeof key !== 'symbol')];
    const loss = dropsAll ? 'every hook in this file is dropped' : 'this hook never runs';
    const message = `${path.join('.') || 'The file'} is invalid (${issue.message.replace(/^Invalid \w+: /, '')}), so ${loss}`;
    return { at: path, message, fix: 'Correct or remove it.', dropsAll };
  });
}

/** Both clients nest their `hooks` alike: by event, a list of groups, each with a list of handlers. */
export function hookTableFaults(
  catalogue: Catalogue,
  table: Json | undefined,
  handler: z.ZodType,
  dropsAll: (event: string) => boolean,
): SettingsFault[] {
  const events = asObject(table);
  if (!events) return shapeFaults(z.looseObject({}).optional(), table, ['hooks'], true);
  const groups = z.array(z.object({ matcher: z.string().optional(), hooks: z.array(handler) }));
  return Object.entries(events).flatMap(([event, value]) => {
    if (Object.hasOwn(catalogue.events, event)) return shapeFaults(groups, value, ['hooks', event], dropsAll(event));
    const meant = similarName(event, Object.keys(catalogue.events));
    return {
      at: ['hooks', event],
      message: `${catalogue.title} has no event ${event}, so its hooks never run`,
      fix: meant ? `Rename it to ${meant}.` : `Use one of: ${Object.keys(catalogue.events).join(', ')}.`,
      dropsAll: false,
      isUnknownEvent: true,
    };
  });
}
