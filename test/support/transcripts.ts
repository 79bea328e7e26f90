// Small transcripts in the clients' formats.
export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** Each line comes a second after the one before. */
export function claudeSession({ id = crypto.randomUUID(), cwd = '/work/shop', start = '2026-12-01T10:00:00Z' } = {}) {
  let clock = Date.parse(start);
  function line(type, fields) {
    clock += 1000;
    return { type, ...fields, uuid: crypto.randomUUID(), timestamp: new Date(clock).toISOString(), cwd, sessionId: id };
  }
  const answer = (messageId, content, usage, { model = 'claude-opus-4-5', ...fields } = {}) =>
    line('assistant', { message: { id: messageId, role: 'assistant', model, content, usage }, ...fields });
  return {
    id,
    file: `.claude/projects/shop/${id}.jsonl`,
    companion: (name) => `.claude/projects/shop/${id}/${name}`,
    line,
    prompt: (content, fields) =>
      line('user', { promptId: crypto.randomUUID(), message: { role: 'user', content }, ...fields }),
    reply: (messageId, usage, text = 'Done.', fields = {}) =>
      answer(messageId, [{ type: 'text', text }], usage, fields),
    call: (messageId, usage, callId, command = 'ls') =>
      answer(messageId, [{ type: 'tool_use', id: callId, name: 'Bash', input: { command } }], usage),
    result: (callId, content, fields) =>
      line('user', {
        message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: callId, content }] },
        ...fields,
      }),
  };
}

/** A rollout from before `token_usage_record`. Its ids are made when they are asked for, so they sort by time. */
export function codexThread({ start = '2026-12-01T10:00:00Z', ...header } = {}) {
  let clock = Date.parse(start);
  let total = 0;
  const newId = () => Bun.randomUUIDv7('hex', clock);
  const id = newId();
  function line(type, payload) {
    clock += 1000;
    return { timestamp: new Date(clock).toISOString(), type, payload };
  }
  return {
    id,
    file: `.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-${id}.jsonl`,
    line,
    opening: () => [
      line('session_meta', { id, cwd: '/work/shop', ...header }),
      line('turn_context', { model: 'gpt-5' }),
    ],
    turn: (message) => [
      line('event_msg', { type: 'task_started', turn_id: newId() }),
      line('event_msg', { type: 'user_message', message }),
    ],
    /** The running total of input tokens has reached this. */
    count(input_tokens, last = input_tokens - total) {
      total = input_tokens;
      return line('event_msg', {
        type: 'token_count',
        info: { total_token_usage: { input_tokens }, last_token_usage: { input_tokens: last } },
      });
    },
    /** Another thread's lines, under new times. */
    replay: (entries) => entries.map(({ type, payload }) => line(type, payload)),
  };
}
