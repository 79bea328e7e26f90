import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ serial, text, bytes, clustered }) => [
  `create table tokens (id ${serial}, owner bigint not null, kind ${text} not null, name ${text},
    hash ${text} not null unique, created_at bigint not null, expires_at bigint, revoked_at bigint)`,
  'create index tokens_by_owner on tokens (owner)',
  `create table session_claims (owner bigint not null, session_id ${text} not null, credential bigint not null,
    primary key (owner, session_id)) ${clustered}`,

  'create table agent_access (owner bigint primary key, enabled smallint not null)',
  `create table grants (id ${serial}, owner bigint not null, name ${text}, hash ${text} not null unique,
    session_id ${text}, sealed ${bytes}, created_at bigint not null, expires_at bigint not null, revoked_at bigint)`,
  'create index grants_by_owner on grants (owner)',
  `create table grant_reads (id ${serial}, owner bigint not null, grant_id bigint not null, at bigint not null,
    tool ${text} not null, session_id ${text}, results bigint not null, reader bigint not null,
    reader_client ${text} not null, reader_session_id ${text})`,
  'create index grant_reads_by_owner on grant_reads (owner, id)',
  'create index grant_reads_by_grant on grant_reads (grant_id, id)',

  'create table chat_arrivals (owner bigint not null, at bigint not null)',
  'create index chat_arrivals_by_time on chat_arrivals (owner, at)',
  `create table authorization_requests (owner bigint not null, session_id ${text} not null,
    request_id ${text} not null, input_key bigint not null, primary key (owner, session_id, request_id)) ${clustered}`,
];
