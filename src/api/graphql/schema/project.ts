import { basename } from 'node:path';
import { clientFolders } from '../../../clients/folders.ts';
import { CLIENT_NAMES } from '../../../model/client.ts';
import { pageOf } from '../../../query/page.ts';
import {
  activityOfProjects,
  listProjects,
  projectAt,
  sessionsOfProjects,
  toolUsageOfProjects,
} from '../../../query/projects.ts';
import { installedSkills, type Skill, skillsOfProjects } from '../../../query/skills.ts';
import { projectIn } from '../../../store/session-details.ts';
import { builder } from '../builder.ts';
import { NamedCountRef, ProjectRef, SessionRef } from '../refs.ts';

ProjectRef.implement({
  description: "A git repository's main folder, which its worktrees share; else the folder that a session started in.",
  fields: (t) => ({
    path: t.exposeString('path'),
    name: t.string({ resolve: ({ path }) => basename(path.replaceAll('\\', '/')) || path }),
    encodedName: t.string({
      description: 'The path as Claude Code names its folder of transcripts.',
      resolve: ({ path }) => path.replace(/[^a-zA-Z0-9]/g, '-'),
    }),
    sessionCount: t.int({
      resolve: async (project, _, context) => (await context.load(activityOfProjects, project))?.sessions ?? 0,
    }),
    lastSeenAt: t.field({
      type: 'Time',
      nullable: true,
      resolve: async (project, _, context) => (await context.load(activityOfProjects, project))?.lastAt,
    }),
    sessions: t.field({
      type: [SessionRef],
      args: { limit: t.arg.int({ defaultValue: 50 }), offset: t.arg.int() },
      resolve: (project, page, context) => context.load(sessionsOfProjects, project, pageOf(page)),
    }),
    toolUsage: t.field({
      type: [NamedCountRef],
      resolve: (project, _, context) => context.load(toolUsageOfProjects, project),
    }),
    skillsUsed: t.field({
      type: [NamedCountRef],
      resolve: (project, _, context) => context.load(skillsOfProjects, project),
    }),
  }),
});

builder.objectField(SessionRef, 'project', (t) =>
  t.field({
    type: ProjectRef,
    nullable: true,
    resolve({ row, details }) {
      const path = projectIn(details);
      return path === undefined ? null : { path, key: row.project_key };
    },
  }),
);

const SkillRef = builder.objectRef<Skill>('Skill').implement({
  fields: (t) => ({
    name: t.exposeString('name'),
    description: t.exposeString('description', { nullable: true }),
    dirName: t.exposeString('dirName'),
  }),
});

builder.queryFields((t) => ({
  projects: t.field({
    type: [ProjectRef],
    description: 'The most recently active first.',
    resolve: (_, __, context) => listProjects(context),
  }),
  project: t.field({
    type: ProjectRef,
    nullable: true,
    args: { path: t.arg.string({ required: true }) },
    async resolve(_, { path }, context) {
      const project = projectAt(context, path.replace(/(?<=.)\/+$/, ''));
      return (await context.load(activityOfProjects, project)) && project;
    },
  }),
  userSkills: t.field({
    type: [SkillRef],
    description: "The skills in the clients' own folders on this machine.",
    resolve: (_, __, { caller, services }) =>
      caller.isLocal
        ? installedSkills(CLIENT_NAMES.flatMap((client) => clientFolders(client, services.config(), services.env)))
        : [],
  }),
}));
