import type { Migration } from '../migrate.ts';

export const migration: Migration = ({ text, bytes }) => [
  `create table sign_ins (hash ${text} primary key, owner bigint not null, kind ${text} not null,
    expires_at bigint not null, sealed ${bytes} not null)`,
];
