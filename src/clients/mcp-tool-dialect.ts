import type { z } from 'zod';
import type { JsonObject } from '../model/json.ts';
import type { Payload } from './catalogues.ts';

/** What a lifecycle tool was told. */
export interface LifecycleReport {
  sessionId: string;
  /** Only for the privacy settings. */
  cwd?: string;
  payload: Payload;
  /** Why it must not be stored. */
  ignored?: string;
  /** Why it must not be stored, unless its thread is known already. */
  ignoredIfNew?: string;
}

/** What an authorizing tool was asked. */
export interface Authorization {
  session_id: string;
  tool_name: string;
  tool_use_id: string;
  turn_id?: string;
  agent_id?: string;
  /** The two come together. */
  request_id?: string;
  input_sha256?: string;
}

/** What a request's `_meta` tells of where it comes from. */
export interface RequestOrigin {
  threadId?: string;
  /** The id under which the client's hooks report this very call. */
  callId?: string;
  /** The model made the call, and not a hook. */
  isFromModel?: boolean;
}

interface ClientTool<Input> {
  name: string;
  description: string;
  /** Parsing may also throw a `Problem`. */
  parameters: z.ZodType<Input>;
}

/** The two MCP tools that speak a client's own hook format, and how it marks its requests. */
export interface McpToolDialect {
  /** `isExclusive`: only this client's connections have it, each for its own session. */
  lifecycle: ClientTool<LifecycleReport> & { isExclusive: boolean };
  /** `isCalledByHook`: an error would let the call run, so bad parameters are denied. */
  authorize: ClientTool<Authorization> & { isCalledByHook: boolean; needsThreadId: boolean };
  originOf(meta: JsonObject): RequestOrigin;
}
