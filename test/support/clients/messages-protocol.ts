import { uniqueId } from './scripted-model.ts';

const textsOf = ({ content }) =>
  typeof content === 'string' ? [content] : content.flatMap((block) => (block.type === 'text' ? [block.text] : []));

/** Requests that the client makes for itself, which use up no step of the script. */
function asideFor({ messages, tools }) {
  const latest = messages.slice(-2).flatMap(textsOf);
  if (latest.some((text) => text.includes('create a detailed summary'))) return '<summary>So far.</summary>';
  if (!tools?.length) return '{"title":"A scripted session"}';
}

/** Each block as its empty opening, followed by the deltas that fill it. */
function blocksOf({ think, say, calls }) {
  const thinking = [
    { type: 'thinking', thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: think },
    { type: 'signature_delta', signature: btoa('scripted') },
  ];
  const text = [
    { type: 'text', text: '' },
    { type: 'text_delta', text: say },
  ];
  const toolUses = calls.map(({ name, input }) => [
    { type: 'tool_use', id: uniqueId('toolu'), name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ]);
  return [...(think ? [thinking] : []), ...(say ? [text] : []), ...toolUses];
}

/** Anthropic's Messages API, streamed, as Claude Code uses it. */
export const messagesProtocol = {
  path: '/v1/messages',
  shellCall: (command) => ({ name: 'Bash', input: { command } }),

  read: ({ body, headers }) => ({
    prompts: body.messages.filter(({ role }) => role === 'user').flatMap(textsOf),
    thread: headers.get('x-claude-code-session-id'),
    aside: asideFor(body),
  }),

  answer: (step, { body }) => [
    {
      type: 'message_start',
      message: {
        id: uniqueId('msg'),
        type: 'message',
        role: 'assistant',
        model: body.model,
        content: [],
        stop_reason: null,
        usage: {
          input_tokens: step.usage.input,
          cache_read_input_tokens: step.usage.cacheRead,
          cache_creation_input_tokens: 0,
          output_tokens: 1,
        },
      },
    },
    ...blocksOf(step).flatMap(([opening, ...deltas], index) => [
      { type: 'content_block_start', index, content_block: opening },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: step.calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: step.usage.output },
    },
    { type: 'message_stop' },
  ],
};
