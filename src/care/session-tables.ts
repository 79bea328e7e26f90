import type { TableName } from '../store/engine.ts';

/**
 * How each table stands to a session. A new table does not compile until it is listed.
 *
 * - `derived`: by `session` (the sid), and made again from the archive by `rebuild`
 * - `by sid`, `by id`: by `session` or `session_id`, and left alone by `rebuild`
 * - `shared`: a row can stand for several sessions; sweep-unused.ts removes it with the last
 * - `apart`: has no session in it, or has a step of its own in erase-session.ts
 */
const SESSION_TABLES = {
  hooks: 'derived',
  runs: 'derived',
  run_ends: 'derived',
  agents: 'derived',
  calls: 'derived',
  call_files: 'derived',
  messages: 'derived',
  responses: 'derived',

  blocks: 'by sid',
  named_items: 'by sid',
  usage: 'by sid',
  commits: 'by sid',
  spans: 'by sid',

  sources: 'by id',
  damaged_lines: 'by id',
  approvals: 'by id',
  decisions: 'by id',
  session_claims: 'by id',
  authorization_requests: 'by id',
  grants: 'by id',
  grant_reads: 'by id',
  shares: 'by id',
  reports: 'by id',
  orders: 'by id',

  labels: 'shared',
  shapes: 'shared',
  tallies: 'shared',
  usage_by_time: 'shared',
  usage_by_project: 'shared',

  sessions: 'apart',
  forwarded: 'apart',
  guard_states: 'apart',
  tombstones: 'apart',
  forgotten_projects: 'apart',
  unwiped: 'apart',
  read_files: 'apart',
  migrations: 'apart',
  settings: 'apart',
  users: 'apart',
  tokens: 'apart',
  sign_ins: 'apart',
  agent_access: 'apart',
  chat_arrivals: 'apart',
  machines: 'apart',
} as const satisfies Record<TableName, string>;

type Listed = typeof SESSION_TABLES;
type TableThatIs<Kind> = { [Table in TableName]: Listed[Table] extends Kind ? Table : never }[TableName];

export const tablesThatAre = <Kind extends Listed[TableName]>(kind: Kind) =>
  Object.entries(SESSION_TABLES).flatMap(([table, is]) => (is === kind ? (table as TableThatIs<Kind>) : []));
