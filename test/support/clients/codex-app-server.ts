import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { until } from '../scratch.ts';

/** `codex app-server`, the JSON-RPC behind its TUI and editors. `onRequest` answers its approval questions. */
export async function openAppServer(desk, { onRequest = () => ({ decision: 'accept' }) } = {}) {
  const child = desk.spawn(['codex', 'app-server'], { stdin: 'pipe', stderr: 'ignore' });
  const messages = [];
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const waitFor = (matches) => until(() => messages.find(matches));

  createInterface({ input: Readable.fromWeb(child.stdout) }).on('line', async (line) => {
    const message = JSON.parse(line);
    messages.push(message);
    if (message.method && 'id' in message) send({ id: message.id, result: await onRequest(message) });
  });

  async function call(method, params = {}) {
    const id = crypto.randomUUID();
    send({ id, method, params });
    const { result, error } = await waitFor((message) => message.id === id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async function startTurn(threadId, text) {
    const { turn } = await call('turn/start', { threadId, input: [{ type: 'text', text }] });
    const isEnd = ({ method, params }) => method === 'turn/completed' && params.turn.id === turn.id;
    return { turnId: turn.id, completed: async () => (await waitFor(isEnd)).params.turn };
  }

  await call('initialize', { clientInfo: { name: 'tests', version: '1' }, capabilities: { experimentalApi: true } });
  send({ method: 'initialized' });

  return {
    pid: child.pid,
    messages,
    waitFor,
    call,
    hooks: async () => (await call('hooks/list', { cwds: [desk.project] })).data[0].hooks,
    startThread: async (params) => (await call('thread/start', { cwd: desk.project, ...params })).thread.id,
    startTurn,
    turn: async (threadId, text) => (await startTurn(threadId, text)).completed(),
    async close() {
      await child.stdin.end();
      await child.exited;
    },
  };
}
