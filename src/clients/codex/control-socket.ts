import { existsSync } from 'node:fs';
import { join } from 'node:path';

const SOCKET = 'app-server-control/app-server-control.sock';
const MAX_WAIT_MS = 3000;
/** An interrupt must name the active turn, and the refusal of a wrong name says which that is. */
const ACTIVE_TURN = /but found ([\w-]+)/;

interface Reply {
  id?: string;
  result?: unknown;
  error?: { message?: string };
}

/** Interrupts these threads' turns in the background server that Codex's terminal interface runs them in. */
export function interruptThreads(folder: string, threadIds: string[]): Promise<boolean> {
  const path = join(folder, SOCKET);
  if (!existsSync(path)) return Promise.resolve(false);
  const socket = new WebSocket(`ws+unix://${path}:/`);
  const send = (id: string, method: string, params: object) => socket.send(JSON.stringify({ id, method, params }));
  const interrupt = (threadId: string, turnId: string) => send(threadId, 'turn/interrupt', { threadId, turnId });
  const unanswered = new Set(threadIds);
  const timer = setTimeout(() => finish(), MAX_WAIT_MS);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  let interrupted = false;

  function finish(): void {
    clearTimeout(timer);
    socket.close();
    resolve(interrupted);
  }

  socket.onopen = () => send('initialize', 'initialize', { clientInfo: { name: 'hookline', version: '1' } });
  socket.onmessage = ({ data }) => {
    const { id = '', result, error }: Reply = JSON.parse(String(data));
    if (id === 'initialize') for (const threadId of threadIds) interrupt(threadId, 'active');
    if (!unanswered.has(id)) return;
    const turnId = ACTIVE_TURN.exec(error?.message ?? '')?.[1];
    if (turnId) return interrupt(id, turnId);
    interrupted ||= result !== undefined;
    unanswered.delete(id);
    if (unanswered.size === 0) finish();
  };
  socket.onclose = finish;
  return promise;
}
