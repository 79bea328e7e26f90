import { MAX_BODY_BYTES } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';

const tooLarge = () => new Problem('too_large', `The body is larger than the limit of ${MAX_BODY_BYTES / 2 ** 20} MB.`);
const decoder = new TextDecoder();

/** Refuses by the stated length before reading, and by the bytes that come where none is stated. */
export async function bodyBytes(request: Request): Promise<ArrayBuffer | Uint8Array> {
  const stated = request.headers.get('content-length');
  if (Number(stated) > MAX_BODY_BYTES) throw tooLarge();
  if (stated !== null || !request.body) return request.arrayBuffer();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of request.body) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const bodyText = async (request: Request): Promise<string> => decoder.decode(await bodyBytes(request));
