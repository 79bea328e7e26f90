import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ text, clustered }) => [
  'alter table hooks add column shape bigint',
  `create table shapes (owner bigint not null, key bigint not null, form bigint not null, client ${text} not null,
    version ${text} not null, event ${text} not null, first_stamp bigint not null, last_stamp bigint not null,
    primary key (owner, key)) ${clustered}`,
  'create index shapes_by_version on shapes (owner, client, version)',
];
