import { expect, test } from 'bun:test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse } from 'smol-toml';
import { serverListIn } from '../../../src/setup/server-lists.ts';
import { openHookline } from '../../support/daemon.ts';

const CLAUDE = '{\n\t"theme": "dark",\n\t"mcpServers": { "other": { "command": "other" } }\n}';
const CODEX = '# Mine\nmodel = "gpt-5.5"\n\n[mcp_servers.other]\ncommand = "other" # keep\n';

function deskWithSettings(options) {
  const desk = openHookline(options);
  desk.write('.claude.json', CLAUDE);
  desk.write('.claude/settings.json', '{}');
  desk.write('.codex/config.toml', CODEX);
  return Object.assign(desk, { files: () => [desk.read('.claude.json'), desk.read('.codex/config.toml')] });
}

test('install --mcp registers a command that works and holds no secret, and uninstall restores the files', async () => {
  await using desk = deskWithSettings({ homeName: 'it\'s "my" home' });
  expect(await desk.hookline('install', '--mcp', '--dry-run')).toContain('+[mcp_servers.hookline]');
  expect(desk.files()).toEqual([CLAUDE, CODEX]);

  await desk.hookline('install', '--mcp');
  const installed = desk.files();
  expect(installed.join()).not.toContain('hookline_');
  expect(parse(installed[1]).mcp_servers.hookline.env_vars).toEqual(['HOOKLINE_THREADS_KEY']);
  const client = new Client({ name: 'hookline-tests', version: '1' });
  await client.connect(new StdioClientTransport({ ...JSON.parse(installed[0]).mcpServers.hookline, env: desk.env }));
  const event = { session_id: 'one', event_name: 'SessionStart' };
  expect((await client.callTool({ name: 'claude_hook_event', arguments: event })).structuredContent).toEqual({
    status: 'stored',
  });
  await client.close();

  await desk.hookline('install', '--mcp');
  expect(desk.files()).toEqual(installed);
  await desk.hookline('uninstall');
  expect(desk.files()).toEqual([CLAUDE, CODEX]);
});

test('with CLAUDE_CONFIG_DIR the list of servers lies inside that folder', async () => {
  await using desk = deskWithSettings();
  const env = { CLAUDE_CONFIG_DIR: join(desk.home, 'elsewhere') };
  await desk.run(['hookline', 'install', 'claude', '--mcp'], { env });
  expect([desk.read('elsewhere/.claude.json').includes('hookline.sh'), desk.read('.claude.json')]).toEqual([
    true,
    CLAUDE,
  ]);
  await desk.hookline('uninstall');
  expect(existsSync(join(desk.home, 'elsewhere/.claude.json'))).toBe(false);
});

test.each([
  ['model = \n', 'config.toml, line 1'],
  ['[mcp_servers.hookline]\nurl = "http://127.0.0.1:1/mcp"\n', 'another MCP server'],
  ['mcp_servers = { other = { command = "other" } }\n', 'inline table'],
])('a file that cannot take the server stops the whole install: %j', async (text, cause) => {
  await using desk = deskWithSettings();
  desk.write('.codex/config.toml', text);
  expect(await desk.run(['hookline', 'install', '--mcp'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
  expect([...desk.files(), desk.read('.claude/settings.json')]).toEqual([CLAUDE, text, '{}']);
});

test('a file comes back as it was saved', () => {
  for (const [path, key, clean] of [
    ['a.json', 'mcpServers', CLAUDE],
    ['a.toml', 'mcp_servers', CODEX],
  ]) {
    const list = serverListIn(path, key, 'hookline');
    for (const text of [
      clean,
      `\uFEFF${clean}`,
      clean.replaceAll('\n', '\r\n'),
      `\n${clean}\n\n`,
      clean.replace(/dark|Mine/, '暗い'),
    ]) {
      const added = list.add(text, { args: ['a'] });
      expect([list.entryIn(added), list.remove(added)]).toEqual([{ args: ['a'] }, text]);
    }
    expect(list.remove(list.add('', { args: [] }))).toBeUndefined();
  }
});

test('what the user added to the table goes with it, and what follows it stays', () => {
  const list = serverListIn('a.toml', 'mcp_servers', 'hookline');
  const after = '\n# About the next one\n[tui]\ntheme = "dark"\n';
  const edited =
    '\n# Slow start\nstartup_timeout_sec = 30\nenv_vars = [\n  "A",\n]\n\n[mcp_servers.hookline.env]\nB = "c"\n';
  expect(list.remove(list.add(CODEX, { args: [] }) + edited + after)).toBe(CODEX + after);
  expect(list.remove(list.add('model = "a"', { args: [] }))).toBe('model = "a"\n');
});
