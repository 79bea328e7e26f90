import { createDecipheriv } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadMasterKey } from '../../src/privacy/master-key.ts';
import { createSealer, subkey } from '../../src/privacy/sealer.ts';
import { openFrames } from '../../src/record/frames.ts';
import { copyOf } from '../../src/store/block-format.ts';
import { openBlock } from '../../src/store/sealed-block.ts';
import { openStore } from '../../src/store/store.ts';

/** GCM is a counter mode, so any sealed column can be read without knowing the place that it is bound to. */
function unsealed(dataKey, sealed) {
  const counter = Buffer.concat([sealed.subarray(0, 12), Buffer.from([0, 0, 0, 2])]);
  return createDecipheriv('aes-256-ctr', subkey(dataKey, 'seal'), counter).update(sealed.subarray(12, -16)).toString();
}

/** Every row of every table, as someone with the key could read it. */
export async function decryptedStore({ paths, env }) {
  const store = await openStore(paths, loadMasterKey(paths, env), env);
  const rows = [];
  for (const { name } of await store.db.introspection.getTables()) {
    for (const row of await store.db.selectFrom(name).selectAll().execute()) {
      const opened =
        row.sealed &&
        (name === 'blocks'
          ? openBlock(store.sealer, row).map(({ item }) => copyOf(item))
          : unsealed(store.dataKey, row.sealed));
      rows.push(JSON.stringify({ table: name, ...row, sealed: opened }));
    }
  }
  await store.close();
  return rows;
}

/** The same for what waits in the queue and the journal, and for the guard's files and the log. */
export function decryptedFiles({ paths, env }) {
  const master = createSealer(loadMasterKey(paths, env));
  const files = readdirSync(paths.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const read = () => readFileSync(join(parentPath, name));
    if ([paths.queue, paths.journal, paths.damaged].includes(parentPath))
      return openFrames(master, read()).items.map((item) => JSON.stringify(item));
    return parentPath.startsWith(paths.guard) || join(parentPath, name) === paths.log ? [read().toString()] : [];
  });
}
