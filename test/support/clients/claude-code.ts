import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messagesProtocol } from './messages-protocol.ts';
import { startScriptedModel } from './scripted-model.ts';

const API_KEY = 'only-the-scripted-model-sees-this';

export function claudeCodeOn(desk, script) {
  const model = startScriptedModel(messagesProtocol, script);
  desk.defer(model.stop);
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  const pastFirstRunQuestions = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [desk.project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(desk.home, '.claude.json'), JSON.stringify(pastFirstRunQuestions));

  const permissions = ({ allow = ['Bash', 'Agent'], mode = 'default' }) => [
    ...['--permission-mode', mode],
    ...(allow.length > 0 ? [`--allowedTools=${allow.join(',')}`] : []),
  ];

  /** `claude -p`. The promise also has the process's `pid` and `kill`. */
  function run(prompt, { args = [], ...options } = {}) {
    const command = ['claude', '-p', prompt, '--output-format', 'json', ...permissions(options), ...args];
    return desk.run(command, { env: { ...env, ...options.env } });
  }

  async function tui({ args = [], ...options } = {}) {
    const terminal = desk.terminal(['claude', ...permissions(options), ...args], { ...env, ...options.env });
    await terminal.shows('❯');
    return terminal;
  }

  return { model, run, tui };
}
