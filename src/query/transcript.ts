import { messageOfEntry } from '../clients/transcripts.ts';
import type { Item } from '../model/item.ts';
import { agentStream, MAIN_STREAM, type TranscriptMessage } from '../model/transcript.ts';
import { readingOf } from '../record/transcripts/reading-of.ts';
import { streamItems } from '../store/archive.ts';
import type { Store } from '../store/store.ts';
import type { SessionRow } from '../store/tables.ts';
import { inSight, mayReadContent, type Scope } from './access.ts';
import type { Page } from './page.ts';

export interface TranscriptLine extends TranscriptMessage {
  at: number;
  raw: string;
}

/** The main thread's lines, or a subagent's. */
export interface TranscriptPage extends Page {
  session: Session;
  agentId?: string;
}

type Session = Pick<SessionRow, 'sid' | 'owner' | 'id' | 'client'>;

interface Filling extends TranscriptPage {
  seen: number;
  lines: TranscriptLine[];
}

/** `belongs` picks the pages that an entry is for. */
async function fill(
  store: Store,
  session: Session,
  pages: Filling[],
  belongs: (item: Item) => (page: Filling) => boolean,
) {
  const { client } = session;
  if (client === 'bridge' || pages.length === 0) return;
  // A session that was recorded before it was imported begins with all its hooks.
  const blocks = store.db.selectFrom('blocks').where('session', '=', session.sid);
  const { first } = await blocks.select(({ fn }) => fn.min('first_entry').as('first')).executeTakeFirstOrThrow();
  if (first === null) return;
  // A damaged block costs its own lines and no others. `doctor` names it.
  for await (const items of streamItems(store, session.sid, first, () => {})) {
    for (const { item } of items) {
      if (item.kind !== 'entry') continue;
      for (const page of pages.filter(belongs(item))) {
        if (page.seen++ < page.offset || page.lines.length === page.limit) continue;
        const raw = item.body;
        const message = messageOfEntry(client, JSON.parse(raw));
        page.lines.push({
          ...message,
          isSidechain: message.isSidechain || page.agentId !== undefined,
          at: item.at,
          raw,
        });
      }
    }
    if (pages.every((page) => page.seen > 0 && page.lines.length === page.limit)) return;
    // A page deep in a long session must not keep hooks waiting.
    await new Promise(setImmediate);
  }
}

/** Several pages of one session, from one pass over its archive. */
async function fillPages(store: Store, session: Session, pages: Filling[]): Promise<void> {
  await fill(
    store,
    session,
    pages,
    ({ name }) =>
      ({ agentId }) =>
        name === (agentId ? agentStream(agentId) : MAIN_STREAM),
  );

  // Older clients gave a subagent no file of its own. Only a reader can tell which of the main file's lines are whose.
  const { client } = session;
  const [main, state] = [{ sessionId: session.id, name: MAIN_STREAM }, {}];
  const inline = pages.filter((page) => page.agentId && page.seen === 0);
  await fill(store, session, inline, (item) => {
    const reading =
      item.name === MAIN_STREAM &&
      client !== 'bridge' &&
      readingOf(client, main, state, JSON.parse(item.body), item.at);
    return (page) => reading !== false && reading.agentId === page.agentId;
  });
}

export async function readTranscripts(
  { store, viewer }: Scope,
  wanted: readonly TranscriptPage[],
): Promise<TranscriptLine[][]> {
  const pages = wanted.map((page): Filling => ({ ...page, seen: 0, lines: [] }));
  for (const [sid, group] of Map.groupBy(pages, (page) => page.session.sid)) {
    const session = group[0]?.session;
    if (session && mayReadContent(viewer, { owner: session.owner, session: sid }))
      await fillPages(store, session, group);
  }
  return pages.map((page) => page.lines);
}

/** For each project's key, how many of its sessions have a transcript in the archive. */
export async function transcriptCounts(
  { store: { db }, viewer }: Scope,
  projectKeys: readonly number[],
): Promise<number[]> {
  const rows = await db
    .selectFrom('sessions')
    .select(({ fn }) => ['project_key', fn.countAll().as('count')])
    .where(inSight(viewer))
    .where('project_key', 'in', projectKeys)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('blocks').select('id').whereRef('session', '=', 'sessions.sid').where('first_entry', 'is not', null),
      ),
    )
    .groupBy('project_key')
    .execute();
  const counts = new Map(rows.map((row) => [row.project_key, Number(row.count)]));
  return projectKeys.map((key) => counts.get(key) ?? 0);
}
