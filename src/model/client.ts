import { Problem } from './problem.ts';

export const CLIENT_NAMES = ['claude-code', 'codex'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

/** A bridge is any other program that reports through MCP. Its payloads are read like Claude Code's. */
export type SessionClient = ClientName | 'bridge';

/** A client's name as a user gave it. `claude` is short for `claude-code`. */
export function clientNamed(name: string): ClientName {
  const client = CLIENT_NAMES.find((known) => known === name || known === `${name}-code`);
  if (!client) throw new Problem('invalid', `The client must be ${CLIENT_NAMES.join(' or ')}.`);
  return client;
}

export const sessionClientNamed = (name: string): SessionClient => (name === 'bridge' ? name : clientNamed(name));
