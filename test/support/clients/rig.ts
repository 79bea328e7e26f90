import { networkInterfaces } from 'node:os';
import { openDesk } from '../desk.ts';
import { claudeCodeOn } from './claude-code.ts';
import { codexOn } from './codex.ts';
import { pinnedClients } from './pinned-clients.ts';
import { openTerminal } from './terminal.ts';

function requireLoopbackOnly() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.every(({ internal }) => internal) || process.env.HOOKLINE_TEST_ALLOW_NETWORK === '1') return;
  throw new Error('The real clients run without a network. Start this test through scripts/offline.sh.');
}

/** A desk with both real clients, each talking to a model that follows `script` (see scripted-model.ts). */
export function openRig(script = {}, options = {}) {
  requireLoopbackOnly();
  const desk = openDesk({ ...options, programs: { ...pinnedClients(), ...options.programs } });

  function terminal(command, env) {
    const opened = openTerminal(command, { cwd: desk.project, env: { ...desk.env, ...env } });
    desk.defer(opened.close);
    return opened;
  }

  const claude = claudeCodeOn({ ...desk, terminal }, script);
  const codex = codexOn({ ...desk, terminal }, script);
  return {
    ...desk,
    terminal,
    claude,
    codex,
    clients: { 'claude-code': claude, codex },
    /** What a new user does: `hookline install`, then trusting the hooks in Codex. */
    async install(...flags) {
      await desk.hookline('install', ...flags);
      await codex.trustHooks();
    },
  };
}
