import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ serial, clustered }) => [
  `create table forgotten_projects (owner bigint not null, key bigint not null, until_at bigint not null,
    primary key (owner, key)) ${clustered}`,
  `create table unwiped (id ${serial}, owner bigint not null, session bigint)`,
];
