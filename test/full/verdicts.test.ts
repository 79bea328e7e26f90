// What `replay` and `lint` say a client does with an answer, held against what the real client does.
import { describe, expect, test } from 'bun:test';
import { clientFolder } from '../../src/clients/folders.ts';
import { clientSettings } from '../../src/clients/settings.ts';
import { verdicts } from '../../src/clients/verdicts.ts';
import { CLIENT_NAMES } from '../../src/model/client.ts';
import { openRig } from '../support/clients/rig.ts';
import { hookAnswers } from '../support/hook-answers.ts';

/** With nobody at a terminal, `ask` is a denial. */
const STOPS_CALL = ['block', 'block_and_halt', 'ask', 'defer'];
const ENDS_TURN = ['block_and_halt', 'run_then_halt', 'defer'];

describe.each(CLIENT_NAMES)('%s', (client) => {
  test.each(hookAnswers)('PreToolUse answered with $name', async ({ result }) => {
    let wentOn = false;
    await using rig = openRig({
      'Make a file': [{ shell: 'touch marker' }, { before: () => (wentOn = true), say: 'Done.' }],
    });
    rig.write('out', result.stdout);
    rig.write('err', result.stderr);
    const command = `cat >~/payload; cat ~/out; cat ~/err >&2; exit ${result.exitCode}`;
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command }] }] };
    await Bun.write(`${clientFolder(client, rig.env)}/${clientSettings[client].hooksFile}`, JSON.stringify({ hooks }));
    await rig.clients[client].trustHooks?.();
    await rig.clients[client].run('Make a file');

    const { effect } = verdicts[client]('PreToolUse', result);
    expect(rig.read('payload')).toContain('touch marker');
    expect({ ran: rig.has('marker'), wentOn }).toEqual({
      ran: !STOPS_CALL.includes(effect),
      wentOn: !ENDS_TURN.includes(effect),
    });
  });
});
