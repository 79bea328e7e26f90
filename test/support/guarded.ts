import { startHookline } from './daemon.ts';
import { until } from './scratch.ts';

export const ruleText = (action, keys, name = 'r') => `[[rule]]\nname = "${name}"\naction = "${action}"\n${keys}\n`;

/** The reason of a denial in a hook's output, whichever event it answers. */
export const reasonIn = (output) =>
  output?.reason ??
  output?.hookSpecificOutput?.permissionDecisionReason ??
  output?.hookSpecificOutput?.decision?.message;

/** A running Hookline, with what tests of the guard ask of it again and again. */
export async function startGuarded({ rules, ...options } = {}) {
  const hookline = await startHookline(options);
  if (rules) hookline.write('.hookline/rules.toml', rules);
  const event = (name, fields) => ({
    session_id: 's1',
    cwd: hookline.project,
    hook_event_name: name,
    permission_mode: 'default',
    ...fields,
  });
  return Object.assign(hookline, {
    event,
    call: (command, fields) =>
      event('PreToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id: crypto.randomUUID(), ...fields }),
    /** The real hook process's decision. */
    async decide(payload, options) {
      const { code, stdout, stderr } = await hookline.hook(payload, options);
      if (code !== 0 || stderr) throw new Error(`The hook exited with ${code}: ${stderr}`);
      return stdout ? JSON.parse(stdout) : undefined;
    },
    pending: async (fields = 'id') => (await hookline.graphql(`{ approvals { ${fields} } }`)).approvals,
    decisions: async (fields = 'action code rule') =>
      (await hookline.graphql(`{ decisions { ${fields} } }`)).decisions.reverse(),
    session: async (fields, id = 's1') => (await hookline.graphql(`{ session(id: "${id}") { ${fields} } }`)).session,
    killDaemon: () => killDaemon(hookline),
  });
}

/** SIGKILL, and no hook starts another until a command does. */
export async function killDaemon(desk) {
  const { pid } = JSON.parse(desk.read('.hookline/run/daemon.json'));
  desk.write('.hookline/run/down', '');
  process.kill(pid, 'SIGKILL');
  await until(() => !desk.processes().includes(pid));
}
