import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ text, bytes }) => [
  `create table guard_states (owner bigint primary key, sealed ${bytes} not null)`,
  `create table approvals (owner bigint not null, id ${text} not null, session_id ${text} not null,
    expires_at bigint not null, sealed ${bytes} not null, primary key (owner, id))`,
  `create table decisions (owner bigint not null, id ${text} not null, session_id ${text}, at double precision not null,
    action ${text} not null, rule_key bigint, sealed ${bytes} not null, primary key (owner, id))`,
  'create index decisions_by_time on decisions (owner, at)',
  'create index decisions_by_session on decisions (owner, session_id, at)',
];
