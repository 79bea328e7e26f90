import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../home/files.ts';
import { asObject, asText } from '../model/json.ts';
import { readLabels } from '../store/labels.ts';
import type { Scope } from './access.ts';
import type { Project } from './projects.ts';
import type { Session } from './sessions.ts';
import { type NamedCount, ranked, talliesOf } from './tallies.ts';

interface SkillUse {
  owner: number;
  key: number;
  /** The session or the project. */
  place: number;
  count: number;
}

/** A skill's name is part of a call's input, so only its owner sees it. */
async function byPlace(scope: Scope, places: number[], uses: SkillUse[]): Promise<NamedCount[][]> {
  const own = uses.filter(({ owner }) => owner === scope.viewer.owner);
  const names = await readLabels(scope.store, own);
  const named = Map.groupBy(
    own.map((use, index) => ({ ...use, name: names[index] ?? '' })),
    ({ place }) => place,
  );
  return places.map((place) => ranked(named.get(place) ?? []));
}

export async function skillsOfSessions(scope: Scope, sessions: readonly Session[]): Promise<NamedCount[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const uses = await scope.store.db
    .selectFrom('calls')
    .select(({ fn, ref }) => [
      'owner',
      'session as place',
      ref('skill_key').$notNull().as('key'),
      fn.countAll<number>().as('count'),
    ])
    .where('session', 'in', sids)
    .where('skill_key', 'is not', null)
    .where('counted', '=', 1)
    .groupBy(['owner', 'session', 'skill_key'])
    .execute();
  return byPlace(scope, sids, uses);
}

export async function skillsOfProjects(scope: Scope, projects: readonly Project[]): Promise<NamedCount[][]> {
  const uses = (await talliesOf(scope, 'skills')).map(({ owner, name, slot, count }) => ({
    owner,
    key: Number(name),
    place: slot,
    count,
  }));
  return byPlace(
    scope,
    projects.map(({ key }) => key),
    uses,
  );
}

export interface Skill {
  name: string;
  description?: string;
  dirName: string;
}

function frontMatterOf(text: string) {
  const lines = /^\s*---[ \t]*\r?\n(.*?)\r?\n---/s.exec(text)?.[1] ?? '';
  try {
    return asObject(Bun.YAML.parse(lines)) ?? {};
  } catch {
    // The clients accept a description with a bare colon in it, which YAML does not.
    return Object.fromEntries([...lines.matchAll(/^(\w+):[ \t]*(.*)$/gm)].map(([, name, value]) => [name, value]));
  }
}

/** The skills that are installed in these client folders. */
export function installedSkills(clientFolders: string[]): Skill[] {
  const folders = clientFolders.map((folder) => join(folder, 'skills')).filter((folder) => existsSync(folder));
  return folders.flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .filter((dirName) => existsSync(join(folder, dirName, 'SKILL.md')))
      .map((dirName) => {
        const fields = frontMatterOf(readTextIfPresent(join(folder, dirName, 'SKILL.md')) ?? '');
        return { name: asText(fields.name) ?? dirName, description: asText(fields.description)?.trim(), dirName };
      }),
  );
}
