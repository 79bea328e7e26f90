import type { ClientName } from '../model/client.ts';
import type { HookResult, Verdict } from '../model/verdict.ts';
import { claudeCodeVerdict } from './claude-code/verdict.ts';
import { codexVerdict } from './codex/verdict.ts';

/** What each client does with the result of a hook that has default options. */
export const verdicts: Record<ClientName, (event: string, result: HookResult) => Verdict> = {
  'claude-code': claudeCodeVerdict,
  codex: codexVerdict,
};
