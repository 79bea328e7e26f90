// `server.ts SOCKET [DATABASE]`. With a database: one durable INSERT of the payload per request, and nothing else.
// Without one it only answers, which gives curl its best time.
import { Database } from 'bun:sqlite';

const [, , unix = '', path] = Bun.argv;
const database = path ? new Database(path) : undefined;
database?.run(`pragma journal_mode = wal; pragma synchronous = full;
  create table hooks (id text primary key, at real, session text, event text, tool text, payload text);
  create index by_time on hooks (at); create index by_session on hooks (session);
  create index by_event on hooks (event); create index by_tool on hooks (tool)`);
const insert = database?.prepare('insert into hooks values (?, ?, ?, ?, ?, ?)');

Bun.serve({
  unix,
  async fetch(request) {
    const text = await request.text();
    if (insert) {
      const { session_id, hook_event_name, tool_name = null } = JSON.parse(text);
      insert.run(Bun.randomUUIDv7(), Date.now(), session_id, hook_event_name, tool_name, text);
    }
    return new Response(null, { status: 204 });
  },
});
console.log('ready');
