// Puts Hookline's handlers into the text of a hooks file, and takes them out. Both clients use the same nesting.
// Codex trusts a hook by its place in the file, so ours are appended, and no edit moves a group of someone else's.
import { clientSettings } from '../clients/settings.ts';
import type { Home } from '../home/home.ts';
import { homeOfHookCommand, hookCommand } from '../home/hook-command.ts';
import { isBlank, nodeAt, parseSettings, problemAt } from '../home/settings-json.ts';
import type { ClientName } from '../model/client.ts';
import type { PlacedHandler } from '../model/client-settings.ts';
import { asArray, asObject, asText, type Json, type JsonObject } from '../model/json.ts';
import { MAX_HOLD_SECONDS } from '../model/limits.ts';
import { appendValue, removeValue, replaceValue } from './json-edits.ts';

export interface HookOwner {
  home: Home;
  client: ClientName;
}

// Part of the definition that Codex trusts, so these never change.
const HELD_SECONDS = MAX_HOLD_SECONDS + 60;
const USUAL_SECONDS = 30;
const TIMEOUT_SECONDS: Record<string, number> = {
  PreToolUse: HELD_SECONDS,
  PreSkillShellCommand: HELD_SECONDS,
  PermissionRequest: HELD_SECONDS,
  SessionEnd: 3,
  Interrupt: 3,
};

const handlerFor = ({ home, client }: HookOwner, event: string) => ({
  type: 'command',
  command: hookCommand(home, client),
  timeout: TIMEOUT_SECONDS[event] ?? USUAL_SECONDS,
});

/** Between edits the text is known to be sound, and this is much quicker than `parseSettings`. */
const soundHooksIn = (text: string): Json | undefined => JSON.parse(text.trim()).hooks;

export const handlersIn = (text: string): PlacedHandler[] =>
  Object.entries(asObject(parseSettings(text).hooks) ?? {}).flatMap(([event, groups]) =>
    asArray(groups).flatMap((members, group) =>
      asArray(asObject(members)?.hooks).map((handler, index) => ({
        event,
        group,
        index,
        matcher: asText(asObject(members)?.matcher),
        handler: asObject(handler) ?? {},
      })),
    ),
  );

export const homeOfHandler = ({ handler }: PlacedHandler): string | undefined =>
  homeOfHookCommand(asText(handler.command) ?? '');

export const ownHandlersIn = (text: string, { home }: HookOwner): PlacedHandler[] =>
  handlersIn(text).filter((placed) => homeOfHandler(placed) === home.root);

/** Whether it is as `install` wrote it. With a matcher, a short timeout or `async`, calls would pass unguarded. */
export const isIntact = (placed: PlacedHandler, owner: HookOwner): boolean =>
  placed.matcher === undefined && Bun.deepEquals(placed.handler, handlerFor(owner, placed.event));

function withHandler(text: string, event: string, handler: JsonObject): string {
  const group = { hooks: [handler] };
  const hooks = soundHooksIn(text);
  if (hooks === undefined) return appendValue(text, [], { [event]: [group] }, 'hooks');
  if (!asObject(hooks)) throw problemAt(text, nodeAt(text, ['hooks']).offset, '"hooks" must be an object');
  const groups = asObject(hooks)?.[event];
  if (groups === undefined) return appendValue(text, ['hooks'], [group], event);
  if (Array.isArray(groups)) return appendValue(text, ['hooks', event], group);
  throw problemAt(text, nodeAt(text, ['hooks', event]).offset, `"${event}" must be a list`);
}

/** Removes the handler, and each level above it that holds nothing else. */
function withoutHandler(text: string, { event, group, index }: PlacedHandler, { client }: HookOwner): string {
  const hooks = asObject(soundHooksIn(text)) ?? {};
  const groups = asArray(hooks[event]);
  const path = ['hooks', event, group];
  if (asArray(asObject(groups[group])?.hooks).length > 1) return removeValue(text, [...path, 'hooks', index]);
  if (clientSettings[client].trust && group < groups.length - 1) return replaceValue(text, path, { hooks: [] });
  if (groups.length > 1) return removeValue(text, path);
  return removeValue(text, Object.keys(hooks).length > 1 ? ['hooks', event] : ['hooks']);
}

/** The text with exactly one intact handler of ours on each of these events, and none on any other. */
export function withHooks(original: string, owner: HookOwner, events: string[]): string {
  const missing = new Set(events);
  const unwanted = ownHandlersIn(original, owner).filter(
    (placed) => !(isIntact(placed, owner) && missing.delete(placed.event)),
  );
  // From the end, so that the places of those still to go stay right.
  let text = unwanted.reduceRight((edited, placed) => withoutHandler(edited, placed, owner), original);
  if (events.length === 0) return text;

  if (isBlank(text)) text = '{}\n';
  if (!clientSettings[owner.client].readsByteOrderMark) text = text.replace(/^\uFEFF/, '');
  for (const event of missing) text = withHandler(text, event, handlerFor(owner, event));
  parseSettings(text);
  return text;
}

/**
 * The text without our hooks; undefined where the file itself is ours. Removal alone cannot tell an empty list that
 * the user had from one that we emptied. The backup can, and it counts for as long as the user's part is unchanged.
 */
export function withoutHooks(text: string, owner: HookOwner, backup: string | undefined): string | undefined {
  const events = ownHandlersIn(text, owner).map(({ event }) => event);
  if (events.length === 0) return text;
  const usersPart = withHooks(text, owner, []);
  if (backup === undefined) return Object.keys(parseSettings(usersPart)).length > 0 ? usersPart : undefined;
  try {
    return withHooks(withHooks(backup, owner, events), owner, []) === usersPart ? backup : usersPart;
  } catch {
    // A damaged backup must not keep the hooks from being removed.
    return usersPart;
  }
}
