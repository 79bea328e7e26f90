// The other suites trust the rig to run what a script says, so that a missing marker file means a blocked call.
import { describe, expect, test } from 'bun:test';
import { CLIENT_NAMES } from '../../src/model/client.ts';
import { openRig } from '../support/clients/rig.ts';

describe.each(CLIENT_NAMES)('%s against the scripted model', (name) => {
  test('runs the steps in order, with test code between them', async () => {
    let between;
    await using rig = openRig({
      'Make two files': [
        { think: 'One at a time.', say: 'Starting.', shell: 'touch first; echo $((6 * 7))-made' },
        { before: () => (between = [rig.has('first'), rig.has('second')]), shell: 'touch second' },
      ],
    });
    expect(await rig.clients[name].run('Make two files')).toMatchObject({ code: 0 });
    expect(between).toEqual([true, false]);
    expect(rig.has('second')).toBe(true);
    expect(rig.clients[name].model.saw('42-made')).toBe(true);
  });

  test('takes a prompt in its terminal interface', async () => {
    await using rig = openRig({ 'Make a file': [{ shell: 'echo x >> marker' }, { say: 'The file is there.' }] });
    const terminal = await rig.clients[name].tui();
    await terminal.type('Make a file');
    await terminal.shows('The file is there.');
    expect(rig.read('shop/marker')).toBe('x\n');
  });
});

test("Codex's app server runs a turn, with hooks once they are trusted", async () => {
  await using rig = openRig({ 'Make a file': [{ shell: 'touch marker' }] });
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'touch stopped' }] }] };
  rig.write('.codex/hooks.json', JSON.stringify({ hooks }));
  await rig.codex.trustHooks();
  const server = await rig.codex.appServer();
  expect(await server.turn(await server.startThread(), 'Make a file')).toMatchObject({ status: 'completed' });
  expect([rig.has('marker'), rig.has('stopped')]).toEqual([true, true]);
});
