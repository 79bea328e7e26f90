import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ text, bytes, clustered }) => [
  `create table sources (owner bigint not null, session_id ${text} not null, stream ${text} not null,
    step bigint not null, damaged bigint not null, sealed ${bytes} not null, primary key (owner, session_id, stream))`,
  'create index sources_with_damage on sources (owner) where damaged > 0',
  `create table damaged_lines (owner bigint not null, session_id ${text} not null, stream ${text} not null,
    line bigint not null, told smallint not null, sealed ${bytes} not null, primary key (owner, session_id, stream, line)) ${clustered}`,
  `create table read_files (owner bigint not null, key bigint not null, version bigint not null,
    primary key (owner, key)) ${clustered}`,
];
