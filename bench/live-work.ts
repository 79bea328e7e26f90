// What a history at rest lacks: sessions at work, rules that decide, and calls that wait for a person.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTranscript } from './data/history.ts';
import { generateSession } from './data/session.ts';
import { hookRequest, sendSessions } from './load.ts';
import { check } from './measure.ts';
import { writeRules } from './rules.ts';
import type { Sandbox } from './sandbox.ts';

const LIVE_SESSIONS = 10;
const CALLS_EACH = 12;
const WAIT_MS = 10_000;
const ASK_RULE = '\n[[rule]]\nname = "deploys"\naction = "ask"\ncommand = "deploy"\n';
export const LIVE_PROJECT = '/home/dev/live';
export const SHARED_FILE = `${LIVE_PROJECT}/shared.ts`;

export const FORBIDDEN_COMMAND = 'npm danger0 --force';

export const toolCall = (tool_name: string, tool_input: object) => ({
  tool_name,
  tool_input,
  tool_use_id: crypto.randomUUID(),
});

/** With permissions bypassed, a call that an `ask` rule matches waits for Hookline's approval. */
export const livePayload = (session_id: string, hook_event_name: string, fields: object): string =>
  JSON.stringify({
    session_id,
    hook_event_name,
    cwd: LIVE_PROJECT,
    transcript_path: `/home/dev/.claude/projects/live/${session_id}.jsonl`,
    permission_mode: 'bypassPermissions',
    ...fields,
  });

export async function startLiveWork(sandbox: Sandbox, seed: string) {
  writeRules(sandbox);
  appendFileSync(sandbox.paths.rules, `${ASK_RULE}\n[limits]\ndaily_usd = 1000000\n`);
  const sessionOf = (name: string) =>
    generateSession({ seed: `${seed} ${name}`, calls: CALLS_EACH, startsAt: Date.now() - 600_000 });
  const sessions = Array.from({ length: LIVE_SESSIONS }, (_, index) => sessionOf(`live ${index}`));
  // Without its last Stop and its end, a session is still at work.
  await sendSessions(
    sandbox.paths.socket,
    sessions.map(({ hooks }) => hooks.slice(0, -2).map(hookRequest)),
  );

  /** Resolves when the guard has answered. */
  async function post(session: string, event: string, fields: object): Promise<string> {
    const response = await sandbox
      .daemon()
      .request('/hook', { method: 'POST', body: livePayload(session, event, fields) });
    check(response.ok, `a ${event} hook`);
    return response.text();
  }
  const call = (session: string, tool: string, input: object) => post(session, 'PreToolUse', toolCall(tool, input));

  for (const session of ['first', 'second']) {
    await call(session, 'Edit', { file_path: SHARED_FILE, old_string: 'a', new_string: 'b' });
    check((await call(session, 'Bash', { command: FORBIDDEN_COMMAND })).includes('deny'), 'a forbidden call');
  }

  return {
    post,
    /** A session that is at work, and may be stopped. */
    session: 'first',
    /** A folder with the transcript of a session that is new to the store, or of which it has only the first hook. */
    async newTranscript(name: string, withHook = false) {
      const [session, folder] = [sessionOf(name), join(sandbox.home, 'imports', name)];
      writeTranscript(folder, session);
      if (withHook) await sendSessions(sandbox.paths.socket, [session.hooks.slice(0, 1).map(hookRequest)]);
      return { folder, id: session.id };
    },
    /** Makes a call that waits for a person. Returns the id of its request. */
    async heldCall(): Promise<string> {
      const command = `deploy ${crypto.randomUUID()}`;
      // It ends with its answer, or with the daemon.
      call('second', 'Bash', { command }).catch(() => {});
      for (const deadline = Date.now() + WAIT_MS; ; await Bun.sleep(2)) {
        const { approvals } = await sandbox
          .daemon()
          .query<{ approvals: { id: string; command: string }[] }>('{ approvals { id command } }');
        const held = approvals.find((approval) => approval.command === command);
        if (held) return held.id;
        check(Date.now() < deadline, 'a held call');
      }
    },
  };
}
export type LiveWork = Awaited<ReturnType<typeof startLiveWork>>;
