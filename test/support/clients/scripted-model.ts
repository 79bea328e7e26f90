// What the two model servers share. A script maps a phrase of the prompt to that prompt's steps, one per request:
//
//   { 'Clean up': [{ shell: 'touch first' }, { before: () => stopTheSession(), shell: 'touch second' }] }
//
// A step's fields, all optional:
//   before   runs with the request, just before the model answers
//   say      assistant text;  think: reasoning
//   shell    a command, or a list of them in one response, through the client's own shell tool
//   calls    other tools: [{ name, input }], for Codex also `namespace`; an input that is text makes a custom call
//   usage    { input, output, cacheRead }, where input leaves cached tokens out
//   status   answers with this HTTP error instead
// A step may be a function from the request to a step. The list may be a function from the step's index to a step,
// for a model that never tires. After the last step the model says "Done."

const DEFAULT_USAGE = { input: 100, output: 20, cacheRead: 1000 };

const serverSentEvents = (events) =>
  new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  });

export const uniqueId = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;

export function startScriptedModel(protocol, script) {
  const requests = [];
  const stepsTaken = new Map();

  function stepFor({ prompts, thread, aside }) {
    if (aside) return { say: aside };
    const phrases = Object.keys(script);
    const phrase = prompts.map((prompt) => phrases.find((one) => prompt.includes(one))).findLast(Boolean);
    const index = stepsTaken.get(`${thread} ${phrase}`) ?? 0;
    stepsTaken.set(`${thread} ${phrase}`, index + 1);
    const steps = script[phrase] ?? [];
    return (typeof steps === 'function' ? steps(index) : steps[index]) ?? { say: 'Done.' };
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    async fetch(incoming) {
      if (incoming.method !== 'POST' || new URL(incoming.url).pathname !== protocol.path) {
        return Response.json({}, { status: 404 });
      }
      const request = { body: await incoming.json(), headers: incoming.headers };
      requests.push(request);
      const planned = await stepFor(protocol.read(request));
      const step = typeof planned === 'function' ? await planned(request) : planned;
      await step.before?.(request);
      if (step.status) {
        const error = { type: 'invalid_request_error', message: 'The script asked for this failure.' };
        return Response.json({ type: 'error', error }, { status: step.status });
      }
      request.usage = { ...DEFAULT_USAGE, ...step.usage };
      const calls = [...[step.shell ?? []].flat().map(protocol.shellCall), ...(step.calls ?? [])];
      return serverSentEvents(protocol.answer({ ...step, calls, usage: request.usage }, request));
    },
  });

  return {
    url: server.url.origin,
    /** Each with its `body`, its `headers` and, once answered, the `usage` that was served. */
    requests,
    /** Whether the client ever sent this text to the model: a tool's result, or the reason of a denial. */
    saw: (text) => requests.some(({ body }) => JSON.stringify(body).includes(JSON.stringify(text).slice(1, -1))),
    stop: () => server.stop(true),
  };
}
