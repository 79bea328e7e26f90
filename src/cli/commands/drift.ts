import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { catalogues } from '../../clients/catalogues.ts';
import { compareVersions, sightingsOfVersion } from '../../contract/compare-versions.ts';
import { type Drift, findDrift, totalsOf } from '../../contract/find-drift.ts';
import { readTextIfPresent } from '../../home/files.ts';
import type { ClientName } from '../../model/client.ts';
import { messageOf, Problem } from '../../model/problem.ts';
import { hookClientOption, loadSightings } from '../sightings.ts';
import { counted, examples, oneLine, print, printJson, styled } from '../terminal.ts';

interface Options {
  client?: ClientName;
  fields?: string;
  compare?: string[];
  json?: boolean;
}

async function readFieldList(path: string) {
  const { parseFieldList } = await import('../../contract/field-list.ts');
  const text = readTextIfPresent(path);
  if (text === undefined) throw new Problem('not_found', `There is no file ${path}.`);
  try {
    return parseFieldList(text);
  } catch (error) {
    throw new Problem('invalid', `${path}: ${messageOf(error)}.`);
  }
}

async function report(log: string | undefined, { client, fields, compare }: Options) {
  if (!compare) {
    const contract = fields === undefined ? undefined : await readFieldList(fields);
    const { sightings, gaps } = await loadSightings(log, client);
    return { payloads: totalsOf(sightings), drift: findDrift(sightings, contract), gaps };
  }
  const versions = compare.every(existsSync) ? { sightings: [], gaps: [] } : await loadSightings(log, client);
  const sides = await Promise.all(
    compare.map((side) =>
      existsSync(side)
        ? loadSightings(side, client)
        : { sightings: sightingsOfVersion(versions.sightings, side), gaps: [] },
    ),
  );
  const [before = [], after = []] = sides.map(({ sightings }) => sightings);
  return {
    payloads: totalsOf(after),
    drift: compareVersions(before, after),
    gaps: [versions, ...sides].flatMap(({ gaps }) => gaps),
  };
}

function section(drifts: Drift[]): string {
  const lines = drifts.flatMap(({ breaking, message, count, total, firstSeenAt, lastSeenAt, example }, index) => {
    const when = firstSeenAt ? `, first ${firstSeenAt}, last ${lastSeenAt}` : '';
    const line = `  ${breaking ? styled('red', 'breaking') : styled('yellow', 'note    ')}  ${oneLine(message)} ${styled('dim', `(${count} of ${total}${when})`)}`;
    return example === drifts[index + 1]?.example ? line : [line, styled('dim', `  example   ${oneLine(example)}`)];
  });
  return lines.join('\n');
}

function text({ payloads, drift }: Awaited<ReturnType<typeof report>>): string {
  if (payloads === 0) return 'No hook payloads have been recorded yet. Run `hookline install`, or name a hook log.';
  if (drift.length === 0) return `No drift in ${counted(payloads, 'payload')}.`;
  const groups = Map.groupBy(
    drift,
    ({ client, version, event }) => `${catalogues[client].title} ${version ?? '(version unknown)'}: ${event}`,
  );
  const breaking = drift.filter((each) => each.breaking).length;
  const summary = `${counted(drift.length, 'difference')} in ${counted(payloads, 'payload')}, ${breaking} breaking.`;
  return [...groups]
    .map(([title, drifts]) => `${styled('bold', oneLine(title))}\n${section(drifts)}`)
    .concat(summary)
    .join('\n\n');
}

export default (command: Command) =>
  command
    .description('Show how hook payloads differ from what the clients are known to send')
    .argument('[file]', 'a JSON Lines log of payloads, in place of the recorded ones')
    .option('--fields <file>', 'compare with this JSON field list, in place of the catalogue')
    .addOption(new Option('--compare <old and new...>', 'compare two client versions, or two logs').conflicts('fields'))
    .addOption(hookClientOption())
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'hookline drift',
        'hookline drift events.jsonl --fields documented.json',
        'hookline drift --compare 2.1.223 2.1.358',
      ),
    )
    .action(async (log: string | undefined, options: Options) => {
      if (options.compare && options.compare.length !== 2)
        command.error('error: --compare takes two versions or two logs');
      const found = await report(log, options);
      const parsed = found.drift.map((drift) => ({ ...drift, example: JSON.parse(drift.example) }));
      await (options.json ? printJson({ ...found, drift: parsed }) : print(text(found)));
      if (found.drift.some(({ breaking }) => breaking)) process.exitCode = 1;
    });
