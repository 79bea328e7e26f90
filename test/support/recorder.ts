import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createHomeFolders, currentHome } from '../../src/home/home.ts';
import { liveConfig } from '../../src/home/live-config.ts';
import { createSealer } from '../../src/privacy/sealer.ts';
import { parcelsOf } from '../../src/record/committer.ts';
import { createIntake } from '../../src/record/intake.ts';
import { parsePayload } from '../../src/record/normaliser.ts';
import { createFollower } from '../../src/record/transcripts/follower.ts';
import { streamItems } from '../../src/store/archive.ts';
import { openStore, LOCAL_OWNER as owner } from '../../src/store/store.ts';
import { engineEnvironment } from './engine.ts';
import { scratchFolder } from './scratch.ts';

/** The store, intake and follower of a throwaway home, in this process. `beforeCommit` sees each import's parcels. */
export async function openRecorder({ beforeCommit = (_parcels) => {}, engine = engineEnvironment() } = {}) {
  const home = scratchFolder();
  const env = { HOME: home };
  const paths = currentHome(env);
  const key = crypto.getRandomValues(new Uint8Array(32));
  createHomeFolders(paths);
  const config = liveConfig(paths);
  const store = await openStore(paths, key, engine);
  const intake = createIntake(paths, store, createSealer(key), config, env);
  const warnings = [];
  const sketches = [];
  async function commit(parcels) {
    beforeCommit(parcels);
    return intake.commit(owner, parcels);
  }
  const follower = createFollower(
    { store, owner, commit, onSketch: (sketch) => sketches.push(sketch), warn: (message) => warnings.push(message) },
    config,
    env,
  );
  const rows = (table) => store.db.selectFrom(table).selectAll().execute();
  const session = async (id) => (await rows('sessions')).find((row) => row.id === id);

  return {
    home,
    store,
    follower,
    intake,
    warnings,
    sketches,
    rows,
    session,
    write(file, content, options) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), content, options);
      return join(home, file);
    },
    /** These paths, or else the clients' folders. */
    import: (...given) => follower.import(given, given.length === 0).finished,
    hook(text, { client = 'claude-code', id = crypto.randomUUID(), at = Date.now() } = {}) {
      return intake.commit(
        owner,
        parcelsOf(intake.normalise({ id, at, client, origin: {}, text }, parsePayload(text), true)),
      );
    },
    /** The archived items of a session. */
    async items(id) {
      const blocks = await Array.fromAsync(streamItems(store, (await session(id))?.sid ?? -1));
      return blocks.flat().map(({ item }) => item);
    },
    /** One column of the usage, in all or of one session. */
    async tokens(column, id) {
      const sid = id && (await session(id)).sid;
      return (await rows('usage')).reduce((sum, row) => sum + (!sid || row.session === sid ? row[column] : 0), 0);
    },
    async [Symbol.asyncDispose]() {
      await follower.close();
      await intake.close();
      await store.close();
    },
  };
}
