import { expect, test } from 'bun:test';
import { CLIENT_NAMES } from '../../src/model/client.ts';
import { openRig } from '../support/clients/rig.ts';
import { until } from '../support/scratch.ts';

const RECORD = `{ sessions {
  prompts gapCount runs { outcome } toolCalls { name outcome exitCode }
  tokenUsage { inputTokens outputTokens cacheReadTokens }
} }`;

test.each(CLIENT_NAMES)(
  "%s's hooks and live transcript make one record, with the tokens that were served",
  async (name) => {
    await using rig = openRig({ 'Run the tests': [{ say: 'Starting.', shell: 'echo fine' }, { shell: 'exit 3' }] });
    await rig.install();
    await rig.hookline('up');
    expect(await rig.clients[name].run('Run the tests')).toMatchObject({ code: 0 });

    const served = (count) =>
      rig.clients[name].model.requests.reduce((sum, { usage }) => sum + (usage?.[count] ?? 0), 0);
    const expected = {
      prompts: ['Run the tests'],
      gapCount: 0,
      runs: [{ outcome: 'COMPLETED' }],
      toolCalls: [
        { name: 'Bash', outcome: 'SUCCEEDED' },
        { name: 'Bash', outcome: 'FAILED', exitCode: 3 },
      ],
      tokenUsage: {
        inputTokens: served('input'),
        outputTokens: served('output'),
        cacheReadTokens: served('cacheRead'),
      },
    };
    await until(async () => (await rig.query(RECORD)).sessions[0]?.tokenUsage?.outputTokens >= served('output'));
    await until(async () => JSON.parse(await rig.hookline('status')).backlog === 0);
    expect((await rig.query(RECORD)).sessions).toMatchObject([expected]);
  },
);
