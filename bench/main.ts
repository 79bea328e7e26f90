import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { type Bench, createBench } from './bench.ts';
import { results } from './report.ts';

const FOLDER = join(import.meta.dir, 'suites');
const SUITES = readdirSync(FOLDER)
  .map((file) => basename(file, '.ts'))
  .sort();
/** These need PostgreSQL, Chromium or twenty minutes, so they run only when they are named. */
const ON_REQUEST = ['dashboard', 'postgres', 'soak'];

const command = new Command('npm run bench --')
  .addArgument(new Argument('[suites...]').choices(SUITES).default(SUITES.filter((name) => !ON_REQUEST.includes(name))))
  .option('--quick', 'small inputs and few rounds, in under two minutes')
  .option('--large', 'also a million events and 3 GB of transcripts')
  .option('--seed <text>', 'generates other data', '1')
  .option('--transcripts <folder>', 'also import these real transcripts')
  .option('--keep <folder>', 'keep the filled stores here, and use them again')
  .option('--json <file>', 'write the results there too')
  .parse();
const { quick = false, large = false, seed, transcripts, keep, json } = command.opts();
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);
const folder = keep ? fromCaller(keep) : mkdtempSync(join(tmpdir(), 'hookline-bench-'));
mkdirSync(folder, { recursive: true });

console.log(`${cpus().length} × ${cpus()[0]?.model}, Bun ${Bun.version}, seed ${seed}`);
try {
  const bench = createBench({ quick, large, seed, folder, transcripts: transcripts && fromCaller(transcripts) });
  for (const name of command.processedArgs[0] as string[]) {
    console.log(`\n${name}`);
    const { default: run }: { default: (bench: Bench) => Promise<void> } = await import(join(FOLDER, `${name}.ts`));
    await run(bench);
    for (const home of readdirSync(folder))
      if (home.startsWith('home-')) rmSync(join(folder, home), { recursive: true });
  }
} finally {
  if (!keep) rmSync(folder, { recursive: true, force: true });
}
if (json) writeFileSync(fromCaller(json), JSON.stringify(results, null, 2));
const missed = results.filter((result) => result.missed.length > 0);
console.log(
  missed.length > 0 ? `\nTargets missed: ${missed.map((result) => result.name).join('; ')}` : '\nEvery target was met.',
);
