/** What a connection can say about itself. Sessions and projects may be percent-encoded. */
export const MCP_HEADERS = {
  /** With a person's token: the client that it speaks for. An agent's token says so itself. */
  client: 'x-hookline-client',
  session: 'x-hookline-session',
  /** The session that started a stdio server, which may have given way to another since. */
  launchSession: 'x-hookline-launch-session',
  project: 'x-hookline-project',
  threadsKey: 'x-hookline-threads-key',
  /** Bridges that were written for another server with the same tools send this one. */
  otherThreadsKey: 'x-slaunt-threads-key',
} as const;
