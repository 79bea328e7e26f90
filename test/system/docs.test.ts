// The manual's examples, run against the product.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Command } from 'commander';
import { buildSchema, getOperationAST, parse, validate } from 'graphql';
import { parse as parseShell } from 'unbash';
import { parseRules } from '../../src/guard/rules/parse-rules.ts';
import { readConfig } from '../../src/home/config.ts';
import { homeAt } from '../../src/home/home.ts';
import { captureNamed } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { scratchFolder } from '../support/scratch.ts';

const ROOT = join(import.meta.dir, '../..');
const COMMANDS = join(ROOT, 'src/cli/commands');
/** The others wait for ever, change the home or call a server, so they are parsed here and run in their own suites. */
const RUNS_HERE = [
  'sessions',
  'show',
  'search',
  'usage',
  'export',
  'query',
  'status',
  'approvals',
  'decisions',
  'drift',
];

const pages = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(ROOT, 'docs')).map((file) => `docs/${file}`)].filter(
  (page) => page.endsWith('.md'),
);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const examplesIn = (language) =>
  pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => ({ page, text })),
  );

let hookline;
beforeAll(async () => {
  hookline = await startHookline();
  const capture = captureNamed('claude-code/tools');
  capture.copyTranscriptsTo(hookline.home);
  for (const text of capture.hooks(hookline.home)) await hookline.post(text);
  await hookline.hookline('import');
});
afterAll(() => hookline[Symbol.asyncDispose]());

test('every GraphQL example is valid, and every query answers', async () => {
  const schema = buildSchema(await hookline.hookline('schema'));
  for (const { page, text } of examplesIn('graphql')) {
    const document = parse(text);
    expect([page, validate(schema, document).map(String)]).toEqual([page, []]);
    const operation = getOperationAST(document);
    if (operation?.operation !== 'query' || operation.variableDefinitions?.length) continue;
    const { errors = [] } = await hookline.execute(text);
    expect([page, errors.filter(({ extensions }) => extensions?.code !== 'not_found')]).toEqual([page, []]);
  }
});

test("every TOML example is valid settings or rules, unless it is Codex's own", () => {
  const home = homeAt(scratchFolder());
  for (const { page, text } of examplesIn('toml').filter(({ text }) => !/^\[+(mcp_servers|hooks)\./m.test(text))) {
    writeFileSync(home.config, text);
    if (/^\[(\[rule|limits)/m.test(text)) expect([page, parseRules(text).mistakes]).toEqual([page, []]);
    else expect(() => readConfig(home), page).not.toThrow();
  }
});

function invocationsIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  if (node.type === 'Command' && node.name?.value === 'hookline')
    return [node.suffix.flatMap((word) => word.value?.replace(/^~(?=\/)/, hookline.home) ?? [])];
  return Object.values(node).flatMap(invocationsIn);
}

test('every command line is valid usage, and those that report run', async () => {
  const typed = examplesIn('console').map(({ page, text }) => ({
    page,
    text: text.match(/(?<=^\$ ).*/gm)?.join('\n') ?? '',
  }));
  const lines = [...examplesIn('sh'), ...typed].flatMap(({ page, text }) =>
    invocationsIn(parseShell(text)).map((args) => ({ page, args })),
  );
  expect(lines.length).toBeGreaterThan(30);
  for (const { page, args } of lines) {
    const command = new Command(args[0]).exitOverride();
    (await import(join(COMMANDS, `${args[0]}.ts`))).default(command);
    for (const part of [command, ...command.commands]) part.action(() => {});
    await command.parseAsync(args.slice(1), { from: 'user' });
    if (!RUNS_HERE.includes(args[0]) || args.includes('--watch')) continue;
    const { code, stderr } = await hookline.run(['hookline', ...args]);
    // An example may name a session or a file that only its reader has.
    const isFine =
      code === 0 || (code === 1 && (stderr === '' || /No session|ENOENT|does not exist|no such file/i.test(stderr)));
    expect(isFine, `${page}: hookline ${args.join(' ')}\n${stderr}`).toBe(true);
  }
});

test('the reference names every command', () => {
  const reference = read('docs/commands.md');
  expect(readdirSync(COMMANDS).filter((file) => !reference.includes(`\`${basename(file, '.ts')}\``))).toEqual([]);
});

test('every link leads to a page and a heading', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page} ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
