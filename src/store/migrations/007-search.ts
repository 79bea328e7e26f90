import type { Migration } from '../migrate.ts';

/** SQLite's index is a file of its own, which makes its tables itself. */
export const migration: Migration = ({ holdsIndex }) =>
  holdsIndex
    ? [
        `create table index_chunks (owner bigint not null, rank bigint not null, session bigint not null,
          first_seq bigint not null, last_seq bigint not null, first_at bigint not null, settled boolean not null,
          terms integer[] not null, primary key (owner, rank))`,
        // Blinded terms are random, so there is nothing to compress.
        'alter table index_chunks alter terms set storage external',
        'create index index_chunks_by_term on index_chunks using gin (terms) where settled',
        'create index index_chunks_unsettled on index_chunks (owner, rank) where not settled',
        'create index index_chunks_by_session on index_chunks (session, first_seq)',
        `create table index_cursors (session bigint primary key, stamp bigint not null, next_seq bigint not null,
          open_seq bigint not null, project_key bigint not null)`,
        'create table index_revisions (owner bigint primary key, stamp bigint not null, revision bigint not null)',
      ]
    : [];
