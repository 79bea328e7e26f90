// The types that several schema files point to or add fields to.
import type { Session } from '../../query/sessions.ts';
import type { NamedCount } from '../../query/tallies.ts';
import type { AgentRow, CallRow, HookRow, RunRow } from '../../store/tables.ts';
import { builder } from './builder.ts';

export const HookRef = builder.objectRef<HookRow>('Hook');
export const SessionRef = builder.objectRef<Session>('Session');
export const SubagentRef = builder.objectRef<AgentRow>('Subagent');
export const RunRef = builder.objectRef<RunRow & { isOver: boolean; nextStartedAt?: number }>('Run');
export const ToolCallRef = builder.objectRef<CallRow>('ToolCall');
export const ProjectRef = builder.objectRef<{ path: string; key: number }>('Project');
export const StatsRef = builder.objectRef<object>('Stats');
export const NamedCountRef = builder.objectRef<NamedCount>('NamedCount').implement({
  fields: (t) => ({ name: t.exposeString('name'), count: t.exposeInt('count') }),
});
