import { uniqueId } from './scripted-model.ts';

function callItem({ name, input, namespace, toolSearch }) {
  if (toolSearch) {
    const search = { execution: 'client', status: 'completed', arguments: { query: toolSearch } };
    return { type: 'tool_search_call', call_id: uniqueId('call'), ...search };
  }
  const call = { id: uniqueId('fc'), call_id: uniqueId('call'), name, namespace };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) };
}

function itemsOf({ think, say, calls }) {
  const reasoning = { type: 'reasoning', id: uniqueId('rs'), summary: [{ type: 'summary_text', text: think }] };
  const message = {
    type: 'message',
    id: uniqueId('msg'),
    role: 'assistant',
    phase: calls.length > 0 ? 'commentary' : 'final_answer',
    content: [{ type: 'output_text', text: say }],
  };
  return [...(think ? [reasoning] : []), ...(say ? [message] : []), ...calls.map(callItem)];
}

/** OpenAI's Responses API, streamed, as Codex uses it. */
export const responsesProtocol = {
  path: '/v1/responses',
  shellCall: (cmd) => ({ name: 'exec_command', input: { cmd } }),

  read({ body, headers }) {
    const turn = JSON.parse(
      headers.get('x-codex-turn-metadata') ?? body.client_metadata?.['x-codex-turn-metadata'] ?? '{}',
    );
    const prompts = body.input.filter((item) => item.role === 'user' || item.type === 'agent_message');
    // The TUI asks for a title on a thread of its own, and demands a JSON answer.
    const title = body.text?.format ? '{"title":"A scripted session"}' : undefined;
    return {
      prompts: prompts.map((item) => JSON.stringify(item.content)),
      thread: headers.get('thread-id') ?? turn.thread_id,
      aside: turn.request_kind === 'compaction' ? 'So far.' : title,
    };
  },

  answer(step) {
    const id = uniqueId('resp');
    const { input, output, cacheRead } = step.usage;
    const usage = {
      input_tokens: input + cacheRead,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + cacheRead + output,
    };
    return [
      { type: 'response.created', response: { id } },
      ...itemsOf(step).map((item, index) => ({ type: 'response.output_item.done', output_index: index, item })),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
