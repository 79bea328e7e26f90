import { basename } from 'node:path';
import { type Column, table } from './table.ts';
import type { Style } from './terminal.ts';

export const LIVE_SESSIONS = `sessions(live: true, limit: 100) { id client cwd state control { status } }`;

export interface LiveSession {
  id: string;
  client: string;
  cwd: string | null;
  state: string;
  control: { status: string } | null;
}

const STYLES: Record<string, Style> = {
  WORKING: 'green',
  NEEDS_YOU: 'yellow',
  IDLE: 'dim',
  STOPPED: 'red',
  STOP_REQUESTED: 'red',
  PAUSED: 'cyan',
  PAUSE_REQUESTED: 'cyan',
};
const stateOf = ({ control, state }: LiveSession) => control?.status ?? state;

export function liveTable(sessions: LiveSession[], { isNumbered = false } = {}): string {
  const number: Column<LiveSession> = {
    title: '#',
    text: (session) => String(sessions.indexOf(session) + 1),
    right: true,
  };
  return table(sessions, [
    ...(isNumbered ? [number] : []),
    { title: 'SESSION', text: ({ id }) => id.slice(-8) },
    {
      title: 'STATE',
      text: (session) => stateOf(session).toLowerCase().replace('_', ' '),
      style: (session) => STYLES[stateOf(session)],
    },
    { title: 'CLIENT', text: ({ client }) => client },
    { title: 'FOLDER', text: ({ cwd }) => basename(cwd ?? ''), shrinks: true },
  ]);
}
