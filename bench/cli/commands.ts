import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Filled } from '../bench.ts';
import { FORBIDDEN_COMMAND, LIVE_PROJECT, type LiveWork, livePayload, toolCall } from '../live-work.ts';
import type { Sandbox } from '../sandbox.ts';

export interface TimedCommand {
  args: string[];
  prints: RegExp;
  /** Runs before each round and is not timed. It may give further arguments. */
  prepare?(round: number): Promise<string[] | undefined> | string[] | undefined;
  input?: string;
  /** It goes on until it is ended, so it is timed until it has printed. */
  staysOn?: boolean;
  /** It takes seconds, or can be done only once. */
  isBulk?: boolean;
}
/** By a name that starts with the command's. */
export type Commands = Record<string, TimedCommand>;

const command = (args: string[], prints: RegExp, more?: Partial<TimedCommand>): TimedCommand => ({
  args,
  prints,
  ...more,
});
const after = (sandbox: Sandbox, ...args: string[]) => ({ prepare: () => void sandbox.hookline(...args) });
const isBulk = true;

/** Those whose time could depend on the history. */
export function everydayCommands(sandbox: Filled, live: LiveWork): Commands {
  const { typicalSession } = sandbox.history;
  const project = ['--project', LIVE_PROJECT];
  const held = { prepare: async () => [await live.heldCall()] };
  const resumed = {
    prepare: async () =>
      void (await sandbox.daemon().execute(`mutation { resume(scope: { project: "${LIVE_PROJECT}" }) { notes } }`)),
  };
  const input = livePayload('recorded', 'PreToolUse', toolCall('Bash', { command: FORBIDDEN_COMMAND }));
  return {
    status: command(['status'], /"running": true/),
    sessions: command(['sessions'], /claude-code/),
    search: command(['search', 'return'], /return/),
    usage: command(['usage'], /Total/),
    show: command(['show', typicalSession], /Bash/),
    export: command(['export', typicalSession], /## Prompt/),
    query: command(['query', '{ stats { totalHooks } }'], /totalHooks/),
    tail: command(['tail'], /PreToolUse/, { staysOn: true }),
    approve: command(['approve'], /Approved/, held),
    deny: command(['deny'], /Denied/, held),
    approvals: command(['approvals'], /deploy/, { prepare: async () => void (await live.heldCall()) }),
    decisions: command(['decisions'], /deploy/),
    pause: command(['pause', ...project], /Pause requested/, resumed),
    stop: command(['stop', ...project], /Stop requested/, resumed),
    resume: command(['resume', ...project], /resumed/i, after(sandbox, 'stop', ...project)),
    record: command(['record'], /deny/, { input }),
    import: command(['import'], /1 file imported/, {
      prepare: async (round) => [(await live.newTranscript(`cli${round}`)).folder],
    }),
    drift: command(['drift', '--json'], /"payloads": [1-9]/),
    types: command(['types'], /PreToolUse/),
    replay: command(['replay', '--event', 'PreToolUse', '--', 'true'], /lets the call go on/),
    'rules check': command(['rules', 'check'], /101/),
    'rules test': command(['rules', 'test'], /calls/, { isBulk }),
    down: command(['down'], /stopped/i, after(sandbox, 'up')),
    up: command(['up'], /http/, after(sandbox, 'down')),
  };
}

/** They work through the whole store. */
export function careCommands(sandbox: Filled): Commands {
  const backup = join(sandbox.home, 'backup.db');
  return {
    backup: command(['backup', backup], /backup\.db/, { isBulk }),
    forget: command(['forget', sandbox.history.typicalSession, '--yes'], /Forgot session/, { isBulk }),
    restore: command(['restore', backup, '--yes'], /restored/i, { isBulk }),
    'key rotate': command(['key', 'rotate'], /key/, { isBulk }),
  };
}

/** For a new home, since no history bears on them. `server` is what it connects to. */
export function setupCommands(sandbox: Sandbox, server: Sandbox): Commands {
  const { home, paths } = sandbox;
  const script = join(home, 'hook.py');
  const connect = () => [server.daemon().info.url ?? '', '--token', server.daemon().info.token];
  const clientInfo = { name: 'hookline-bench', version: '1' };
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo };
  function addSessionAndAdmin(round: number): undefined {
    if (round > 0) return;
    sandbox.run(sandbox.command('record'), JSON.stringify({ session_id: 'shared', hook_event_name: 'SessionStart' }));
    sandbox.hookline('user', 'add', 'grace', '--admin');
  }
  return {
    '--help': command(['--help'], /Usage/),
    schema: command(['schema'], /type Query/),
    serve: command(['serve'], /listening/, { staysOn: true, ...after(sandbox, 'down') }),
    demo: command(['demo', '--no-browser'], /http/, { staysOn: true, isBulk }),
    open: command(['open', '--no-browser'], /http/, after(sandbox, 'up')),
    token: command(['token'], /hookline_/),
    access: command(['access', 'on'], /\bon\b/),
    mcp: command(['mcp', '--client', 'claude-code'], /serverInfo/, {
      input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`,
      staysOn: true,
    }),
    'rules init': command(['rules', 'init'], /rules\.toml/, {
      prepare: () => void rmSync(paths.rules, { force: true }),
    }),
    lint: command(['lint', '--json', '--event', 'PreToolUse', script], /hook\.py/, {
      prepare: () => void writeFileSync(script, 'import json, sys\nprint(json.load(sys.stdin)["tool_name"])\n'),
    }),
    notify: command(['notify'], /ran/, { prepare: () => void writeFileSync(paths.config, 'notify = "true"\n') }),
    share: command(['share', 'shared', 'grace'], /can read/, { prepare: addSessionAndAdmin }),
    // The graphql suite times it on a history.
    rebuild: command(['rebuild'], /1 session/, { isBulk }),
    'user add': command(['user', 'add'], /hookline_/, { prepare: (round) => [`member${round}`] }),
    connect: command(['connect'], /http/, { prepare: connect }),
    disconnect: command(['disconnect'], /http/, { prepare: () => void sandbox.hookline('connect', ...connect()) }),
    install: command(['install', 'claude'], /settings\.json/, { isBulk }),
    doctor: command(['doctor'], /Claude Code/, { isBulk }),
    uninstall: command(['uninstall', 'claude'], /settings\.json/, { isBulk }),
  };
}
