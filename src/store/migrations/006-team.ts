import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ serial, text, bytes, clustered, holdsIndex }) => [
  'alter table users add removed_at bigint',
  `create table shares (owner bigint not null, session_id ${text} not null, reader bigint not null,
    expires_at bigint not null, primary key (reader, owner, session_id)) ${clustered}`,
  `create table commits (owner bigint not null, revision bigint not null, session bigint not null,
    first_seq bigint not null, last_seq bigint not null, at bigint not null,
    primary key (owner, revision, session)) ${clustered}`,
  // An admin's lists span all owners. An embedded store is spared the cost, since it seldom has more than one.
  ...(holdsIndex
    ? ['create index all_hooks_by_time on hooks (stamp)', 'create index all_sessions_by_time on sessions (last_at)']
    : []),

  `create table machines (owner bigint not null, id ${text} not null, name ${text} not null, seen_at bigint not null,
    primary key (owner, id)) ${clustered}`,
  `create table orders (owner bigint not null, id bigint not null, session_id ${text}, machine ${text},
    sealed ${bytes} not null, primary key (owner, id))`,

  `create table forwarded (owner bigint not null, session_id ${text} not null, server bigint not null,
    sid bigint not null, next_seq bigint not null, sealed ${bytes} not null, primary key (owner, session_id, server))`,
  `create table reports (id ${serial}, owner bigint not null, session_id ${text}, sealed ${bytes} not null)`,

  `create table spans (owner bigint not null, session bigint not null, kind ${text} not null, key bigint not null,
    at bigint not null, due_at bigint, primary key (session, kind, key)) ${clustered}`,
  'create index spans_by_due on spans (due_at) where due_at is not null',
];
