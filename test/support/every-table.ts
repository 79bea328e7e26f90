// Uses every feature that keeps rows, so that tests of the whole store meet every table. A new table belongs here too.
import { PROTOCOL_VERSION } from '../../src/team/protocol.ts';
import { everyTable } from './care.ts';
import { ruleText, startGuarded } from './guarded.ts';
import { connectMcp, newGrant, newToken, setAgentAccess } from './mcp.ts';
import { until } from './scratch.ts';
import { addUser } from './team.ts';
import { claudeSession, jsonLines } from './transcripts.ts';

const RULES = ruleText('ask', 'command = "deploy"', 'deploys') + ruleText('deny', 'command = "wipe"', 'wipes');

/** A Hookline that has a team's server to forward to, is one itself, and exports spans to a collector that takes none. */
export async function startWithEveryFeature(options = {}) {
  const collector = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: () => new Response(null, { status: 503 }) });
  const [hookline, server] = await Promise.all([
    startGuarded({ ...options, rules: RULES, config: `[otlp]\nendpoint = "${collector.url}"\n` }),
    startGuarded({ env: { HOOKLINE_DATABASE_URL: undefined } }),
  ]);
  hookline.defer(() => Promise.all([collector.stop(true), server[Symbol.asyncDispose]()]));
  const isLaptop = !hookline.env.HOOKLINE_DATABASE_URL;
  await addUser(hookline, 'admin', 'ADMIN');
  await setAgentAccess(hookline, true);
  const hello = { version: PROTOCOL_VERSION, machine: { id: 'laptop', name: 'laptop' } };
  await hookline.request('/team/hello', { method: 'POST', body: Bun.zstdCompressSync(JSON.stringify(hello)) });
  return Object.assign(hookline, { server, isLaptop, agentToken: await newToken(hookline, 'claude-code') });
}

/** One session with a row in every table that goes by session. Each text that it stores has `word` in it. */
export async function useEveryTable(hookline, id, word) {
  const cwd = `/work/${word}`;
  const event = (name, fields) => hookline.event(name, { session_id: id, cwd, prompt_id: 'p1', ...fields });
  const ask = (operation) => hookline.graphql(`mutation { ${operation} }`);
  const mcp = await connectMcp(hookline, { client: 'claude-code', token: hookline.agentToken, session: id });
  const authorization = { event_name: 'PreToolUse', session_id: id, tool_name: 'Bash', tool_use_id: 'c0' };
  await mcp.call('tool_authorize', { ...authorization, request_id: 'r1', input_sha256: '0'.repeat(64) });

  await hookline.post(event('UserPromptSubmit', { prompt: `Find the ${word}`, [`${word}_field`]: 1 }));
  await hookline.post(event('SubagentStart', { agent_id: 'a1', agent_type: word }));
  for (const [tool_name, tool_input] of [
    ['Read', { file_path: `${cwd}/${word}.txt` }],
    ['Skill', { skill: word }],
    [`mcp__${word}__look`, {}],
  ]) {
    const call = { tool_name, tool_input, tool_use_id: `${word}-${tool_name}` };
    await hookline.post(event('PreToolUse', call));
    await hookline.post(event('PostToolUse', { ...call, tool_response: word, duration_ms: 7 }));
  }
  await hookline.post(event('Stop', { prompt_id: undefined }));
  await mcp.call('chat_capture', { event_id: 'e1', role: 'assistant', content: `The ${word} is here` });
  const lines = claudeSession({ id, cwd });
  const reply = lines.reply(`msg-${word}`, { input_tokens: 5 }, word, { model: `${word}-model` });
  hookline.write(lines.file, `${jsonLines([lines.prompt(word)])}{damaged\n${jsonLines([reply])}`);
  await hookline.run(['hookline', 'import']);

  const { key } = await newGrant(hookline, { sessionId: id });
  await (await connectMcp(hookline, { token: hookline.agentToken, key })).call('threads_read', { agent_id: id });
  await ask(`shareSession(sessionId: "${id}", reader: "admin") { reader }`);
  if (hookline.isLaptop) {
    const { token } = await addUser(hookline.server, 'member');
    await hookline.hookline('connect', hookline.server.info().url, '--token', token, '--content');
    await until(async () => (await (await hookline.request('/status')).json()).team.backlog === 0, 120_000);
    // Reports wait in the store only while the server is away.
    await hookline.server.hookline('down');
  }
  await hookline.post(hookline.call(`wipe ${word}`, { session_id: id, cwd }));
  const held = hookline.post(hookline.call(`deploy ${word}`, { session_id: id, cwd }));
  await ask(`deny(id: "${(await until(async () => (await hookline.pending())[0])).id}") { id }`);
  await held;
  await ask(`stopSession(sessionId: "${id}") { id }`);
  await ask(`resumeSession(sessionId: "${id}", message: "Leave the ${word}") { id }`);
  await ask('compact');
  return everyTable(hookline);
}
