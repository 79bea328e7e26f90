// The types that several schema files point to or add fields to.
import type { Project } from '../../query/projects.ts';
import type { Run } from '../../query/runs.ts';
import type { Session } from '../../query/sessions.ts';
import type { NamedCount } from '../../query/tallies.ts';
import type { AgentRow, CallRow, HookRow } from '../../store/tables.ts';
import { builder } from './builder.ts';

export const HookRef = builder.objectRef<HookRow>('Hook');
export const SessionRef = builder.objectRef<Session>('Session');
export const SubagentRef = builder.objectRef<AgentRow>('Subagent');
export const RunRef = builder.objectRef<Run>('Run');
export const ToolCallRef = builder.objectRef<CallRow>('ToolCall');
export const ProjectRef = builder.objectRef<Project>('Project');
export const StatsRef = builder.objectRef<object>('Stats');
export const NamedCountRef = builder.objectRef<NamedCount>('NamedCount').implement({
  fields: (t) => ({ name: t.exposeString('name'), count: t.exposeInt('count') }),
});
