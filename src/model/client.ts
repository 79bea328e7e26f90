export const CLIENT_NAMES = ['claude-code', 'codex'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

/** A bridge is any other program that reports through MCP. Its payloads are read like Claude Code's. */
export type SessionClient = ClientName | 'bridge';
