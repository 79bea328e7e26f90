/** The headings of `hookline --help`, in the order in which a new user needs them. */
export const COMMAND_GROUPS: Record<string, string[]> = {
  'Set up:': ['up', 'install', 'doctor', 'open', 'demo', 'status', 'serve', 'down', 'uninstall'],
  'Look:': ['sessions', 'show', 'search', 'tail', 'usage', 'import', 'export'],
  'Guard:': ['stop', 'pause', 'resume', 'approvals', 'approve', 'deny', 'rules', 'decisions', 'notify'],
  'Check your own hooks:': ['lint', 'replay', 'drift', 'types'],
  'For programs and agents:': ['query', 'schema', 'record', 'token', 'mcp', 'access'],
  'Care for the data:': ['backup', 'restore', 'forget', 'rebuild', 'key'],
  'Teams:': ['connect', 'disconnect', 'share', 'user'],
};
