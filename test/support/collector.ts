// An OTLP collector on loopback. It reads protobuf by field numbers, as opentelemetry/proto/trace/v1/trace.proto gives them.

/** A message's fields by number, each a list of bigints or of bytes. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const fields = {};
  let at = 0;
  function take(length) {
    at += length;
    return bytes.subarray(at - length, at);
  }
  function varint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const [byte] = take(1);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
  const readers = { 0: varint, 1: () => take(8).readBigUInt64LE(), 2: () => take(Number(varint())), 5: () => take(4) };
  while (at < bytes.length) {
    const tag = Number(varint());
    fields[tag >> 3] = [...(fields[tag >> 3] ?? []), readers[tag & 7]()];
  }
  return fields;
}

function spanIn(bytes) {
  const span = fieldsOf(bytes);
  const attributes = (span[9] ?? []).map(fieldsOf).map(({ 1: [key], 2: [value] }) => {
    const { 1: text, 3: whole } = fieldsOf(value);
    return [String(key), text ? String(text[0]) : Number(whole[0])];
  });
  return {
    traceId: span[1][0].toString('hex'),
    spanId: span[2][0].toString('hex'),
    parentId: span[4]?.[0].toString('hex'),
    name: String(span[5][0]),
    durationMs: Number((span[8][0] - span[7][0]) / 1_000_000n),
    isError: fieldsOf(span[15]?.[0])[3]?.[0] === 2n,
    attributes: Object.fromEntries(attributes),
  };
}

export function startCollector() {
  const collector = { spans: [], requests: [], isDown: false, refuses: (_body) => false };
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    async fetch(request) {
      const body = Buffer.from(await request.arrayBuffer());
      collector.requests.push({ path: new URL(request.url).pathname, headers: request.headers.toJSON(), body });
      if (collector.isDown) return new Response(null, { status: 500 });
      if (collector.refuses(body)) return new Response(null, { status: 413 });
      const scopes = fieldsOf(body)[1].flatMap((resource) => fieldsOf(resource)[2]);
      collector.spans.push(...scopes.flatMap((scope) => fieldsOf(scope)[2]).map(spanIn));
      return new Response(null, { headers: { 'content-type': 'application/x-protobuf' } });
    },
  });
  return Object.assign(collector, { url: server.url.origin, [Symbol.dispose]: () => server.stop(true) });
}
