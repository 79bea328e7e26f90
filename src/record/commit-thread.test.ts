import { Database } from 'bun:sqlite';
import { expect, spyOn, test } from 'bun:test';
import { openRecorder } from '../../test/support/recorder.ts';
import * as links from '../model/worker-link.ts';
import { LOCAL_OWNER as owner } from '../store/store.ts';
import { parcelsOf } from './committer.ts';
import { recordOf } from './records.ts';

const flood = (count) =>
  Array.from({ length: count }, (_, n) => {
    const payload = { session_id: `s${n % 3}`, hook_event_name: 'UserPromptSubmit', prompt: `prompt ${n}` };
    const item = { kind: 'hook', name: `event ${n}`, at: 1e12 + n, body: JSON.stringify(payload) };
    return recordOf(payload.session_id, 'claude-code', item);
  });

test('of a flood, the listeners hear each new record once, with its place in the archive', async () => {
  await using recorder = await openRecorder();
  const heard = [];
  recorder.intake.stored.subscribe(({ placed }) => heard.push(...placed));
  for (const count of [300, 900, 5]) await recorder.intake.commit(owner, parcelsOf(flood(count)));

  expect(heard).toHaveLength(900);
  for (const id of ['s0', 's1', 's2']) {
    const own = heard.filter(({ session }) => session.row.id === id);
    const archived = await recorder.items(id);
    expect(own.map(({ seq }) => archived[seq].body)).toEqual(own.map(({ record }) => record.item.body));
  }
});

test('a record that the store refuses costs no other of its flood', async () => {
  await using recorder = await openRecorder({ engine: {} });
  using database = new Database(recorder.store.address);
  database.run(`create trigger refuse before insert on hooks when new.id = 'event 77'
    begin select raise(abort, 'refused'); end`);
  await recorder.intake.accept(owner, flood(900));
  await recorder.intake.settled();
  expect(recorder.intake.outage()).toBeUndefined();
  expect(await recorder.rows('hooks')).toHaveLength(899);
});

test('floods of two owners at once leave no Worker behind', async () => {
  using started = spyOn(links, 'startWorker');
  {
    await using recorder = await openRecorder({ engine: {} });
    await recorder.store.db.insertInto('users').values({ name: 'second', role: 'member' }).execute();
    await recorder.store.db.insertInto('users').values({ name: 'third', role: 'member' }).execute();
    await Promise.all([owner + 1, owner + 2].map((member) => recorder.intake.accept(member, flood(300))));
    expect(await recorder.rows('hooks')).toHaveLength(600);
  }
  expect(started.mock.results.map(({ value }) => value.hasEnded())).toEqual([true]);
});

test('a flood is stored also when no Worker starts, as after the package was removed', async () => {
  const { startWorker } = links;
  using _ = spyOn(links, 'startWorker').mockImplementation(() => startWorker(new URL('./gone.ts', import.meta.url)));
  await using recorder = await openRecorder({ engine: {} });
  await recorder.intake.accept(owner, flood(300));
  await recorder.intake.settled();
  expect(recorder.intake.outage()).toBeUndefined();
  expect(await recorder.rows('hooks')).toHaveLength(300);
});
