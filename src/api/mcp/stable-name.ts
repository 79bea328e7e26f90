import type { Json } from '../../model/json.ts';
import { MCP_ITEM_PREFIX } from '../../model/mcp-dialect.ts';

/** An item's name that a retry repeats. Names are not encrypted, so it shows nothing of what it is made from. */
export const stableName = (...parts: (Json | undefined)[]): string =>
  `${MCP_ITEM_PREFIX}${Bun.CryptoHasher.hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22)}`;
