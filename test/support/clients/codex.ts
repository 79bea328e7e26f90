import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { openAppServer } from './codex-app-server.ts';
import { responsesProtocol } from './responses-protocol.ts';
import { startScriptedModel } from './scripted-model.ts';

export function codexOn(desk, script) {
  const model = startScriptedModel(responsesProtocol, script);
  desk.defer(model.stop);
  const configFile = join(desk.home, '.codex/config.toml');
  const config = {
    // The one bundled model that calls tools directly. The others call them from JavaScript.
    model: 'gpt-5.5',
    model_provider: 'scripted',
    approval_policy: 'never',
    sandbox_mode: 'danger-full-access',
    check_for_update_on_startup: false,
    notice: { model_migrations: { 'gpt-5.5': 'gpt-6-sol' } },
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { apps: false, plugins: false, daemon_updates: false },
    model_providers: {
      scripted: {
        name: 'scripted',
        base_url: `${model.url}/v1`,
        wire_api: 'responses',
        request_max_retries: 0,
        stream_max_retries: 0,
      },
    },
    projects: { [desk.project]: { trust_level: 'trusted' } },
  };
  mkdirSync(join(desk.home, '.codex'));
  writeFileSync(configFile, stringify(config));

  /** Replaces top-level keys of config.toml. */
  function configure(changes) {
    writeFileSync(configFile, stringify({ ...parse(readFileSync(configFile, 'utf8')), ...changes }));
  }

  /** `codex exec`. The promise also has the process's `pid` and `kill`. */
  const run = (prompt, { args = [], env } = {}) => desk.run(['codex', 'exec', ...args, prompt], { env });

  const appServer = (options) => openAppServer(desk, options);

  /** Does what a person does who answers "Hooks need review" by trusting all. */
  async function trustHooks() {
    const server = await appServer();
    const trusted = (await server.hooks()).map((hook) => [hook.key, { trusted_hash: hook.currentHash }]);
    await server.call('config/batchWrite', {
      edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value: Object.fromEntries(trusted) }],
    });
    await server.close();
  }

  async function tui({ args = [], env, ready = /gpt-\S+ .*·/i } = {}) {
    const terminal = desk.terminal(['codex', ...args], env);
    await terminal.shows(ready);
    return terminal;
  }

  return { model, features: config.features, configure, run, appServer, trustHooks, tui };
}
