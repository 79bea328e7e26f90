import { randomUUID } from 'node:crypto';
import { type Kysely, sql } from 'kysely';
import { Client, type ClientConfig } from 'pg';
import type { Notice, Peers } from '../engine.ts';
import type { Tables } from '../tables.ts';

const CHANNEL = 'hookline';
const RETRY_MS = 250;
/** A connection that only listens would never notice that the other end has gone. */
const PING_MS = 5000;

/** Anyone who can connect to the database can notify its channel. */
function messageIn(payload = ''): { from?: string; notice?: Notice } | undefined {
  try {
    return JSON.parse(payload);
  } catch {
    return undefined;
  }
}

/** LISTEN and NOTIFY. A notice names no content: it only says where to look. */
export function peersThrough(db: Kysely<Tables>, settings: ClientConfig): Peers {
  const self = randomUUID();
  return {
    async tell(notice, tx) {
      await sql`select pg_notify(${CHANNEL}, ${JSON.stringify({ from: self, notice })})`.execute(tx?.db ?? db);
    },
    listen(onNotice, onConnected) {
      let client: Client | undefined;
      let timer: Timer | undefined;

      function drop(lost: Client): void {
        if (client !== lost) return;
        client = undefined;
        clearTimeout(timer);
        lost.end().catch(() => {});
        timer = setTimeout(connect, RETRY_MS);
      }

      function pingLater(open: Client): void {
        const ping = () => open.query('select 1').then(() => pingLater(open));
        if (client === open) timer = setTimeout(() => ping().catch(() => drop(open)), PING_MS);
      }

      async function connect(): Promise<void> {
        const next = new Client({ ...settings, query_timeout: PING_MS });
        client = next;
        next.on('error', () => drop(next));
        next.on('notification', ({ payload }) => {
          const message = messageIn(payload);
          if (message?.notice && message.from !== self) onNotice(message.notice);
        });
        try {
          await next.connect();
          await next.query(`listen ${CHANNEL}`);
        } catch {
          return drop(next);
        }
        if (client === next) onConnected();
        pingLater(next);
      }

      void connect();
      return () => {
        const last = client;
        client = undefined;
        clearTimeout(timer);
        last?.end().catch(() => {});
      };
    },
  };
}
