import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { catalogues } from '../../clients/catalogues.ts';
import { clientFolder } from '../../clients/folders.ts';
import type { Happening, SampleAction, SampleThread } from '../../clients/sample-dialect.ts';
import { sampleDialects } from '../../clients/sample-dialects.ts';
import type { Environment } from '../../home/home.ts';
import { REASON_CODES } from '../../model/decision.ts';
import { HOOK_HEADERS } from '../../model/hook-event.ts';
import type { DaemonClient } from '../daemon-client.ts';
import type { Helper, Step, Story } from './stories.ts';

export interface Stage {
  env: Environment;
  /** Without it a session leaves only its transcript, like one from before Hookline was installed. */
  daemon?: DaemonClient;
}

const THINKING_MS = 1500;
/** A hook that took longer was held by the guard. */
const HELD_AFTER_MS = 5000;
const ENDS_TURN = /^(runtime_stopped|limit_reached|approval_)/;
const DENIAL = new RegExp(`"((?:${REASON_CODES.join('|')})(?:[^"\\\\]|\\\\.)*)"`);

const around = (mean: number) => Math.round(mean * (0.7 + 0.6 * Math.random()));

/**
 * One thread of a simulated agent. It writes a transcript and sends hooks as its client would, and obeys the answers.
 * Its clock may start in the past: it then runs ahead until it has caught up.
 */
export class Actor {
  private contextTokens = around(40_000);
  readonly thread: SampleThread;

  constructor(
    private readonly stage: Stage,
    private readonly story: Story,
    private at: number,
    thread?: SampleThread,
  ) {
    const { models } = sampleDialects[story.client];
    const model = models[Math.floor(Math.random() ** 2 * models.length)] ?? '';
    this.thread = thread ?? {
      sessionId: crypto.randomUUID(),
      cwd: `/samples/${story.project}`,
      branch: story.branch,
      model,
      runId: '',
    };
  }

  async wait(ms: number): Promise<void> {
    this.at += ms;
    if (this.at > Date.now()) await Bun.sleep(this.at - Date.now());
  }

  /** Returns the reason, if the guard denied it. */
  async report(happening: Happening): Promise<string | undefined> {
    const { thread, story, stage } = this;
    const dialect = sampleDialects[story.client];
    const folder = clientFolder(story.client, stage.env);
    const transcript = join(folder, dialect.transcriptOf(thread));
    await this.wait(5);
    if (happening.kind === 'start') {
      mkdirSync(dirname(transcript), { recursive: true });
      for (const [path, text] of Object.entries(dialect.companionsOf?.(thread) ?? {}))
        writeFileSync(join(folder, path), text);
    }
    const timestamp = new Date(this.at).toISOString();
    appendFileSync(
      transcript,
      dialect
        .linesOf(thread, happening)
        .map((line) => `${JSON.stringify({ timestamp, ...line })}\n`)
        .join(''),
    );
    const hook = dialect.hookOf(thread, happening);
    if (!hook || !stage.daemon) return undefined;
    const sentAt = Date.now();
    const origin = encodeURIComponent(JSON.stringify({ version: catalogues[story.client].checkedAgainst }));
    const response = await stage.daemon.request(`/hook?client=${story.client}`, {
      method: 'POST',
      headers: { [HOOK_HEADERS.time]: timestamp, [HOOK_HEADERS.origin]: origin },
      body: JSON.stringify({ session_id: thread.sessionId, transcript_path: transcript, cwd: thread.cwd, ...hook }),
    });
    const reason = DENIAL.exec(await response.text())?.[0];
    if (Date.now() - sentAt > HELD_AFTER_MS) this.at = Date.now();
    return reason && JSON.parse(reason);
  }

  private async think() {
    await this.wait(around(THINKING_MS));
    const tokens = { input: around(4000), cached: this.contextTokens, output: around(700) };
    this.contextTokens = Math.min(150_000, this.contextTokens + tokens.input);
    return tokens;
  }

  /** Returns whether the turn may go on. */
  private async call(action: SampleAction, work = () => this.wait(around(action.ms ?? 60))): Promise<boolean> {
    const id = `call_${crypto.randomUUID().slice(-12)}`;
    const denial = await this.report({ kind: 'call', id, action, tokens: await this.think() });
    const start = this.at;
    if (!denial) await work();
    await this.report({ kind: 'result', id, action, denial, ms: this.at - start });
    return !ENDS_TURN.test(denial ?? '');
  }

  private async delegate(helper: Helper): Promise<boolean> {
    // The call has a clock of its own, since several run side by side.
    const caller = new Actor(this.stage, this.story, this.at, this.thread);
    const agent = { id: `a${crypto.randomUUID().slice(-12)}`, type: helper.type, description: helper.description };
    const goesOn = await caller.call(helper, async () => {
      const subagent = new Actor(this.stage, this.story, caller.at, { ...this.thread, agent });
      await subagent.report({ kind: 'start' });
      await subagent.turn({ prompt: helper.description, steps: helper.steps, reply: helper.output });
      caller.at = subagent.at;
    });
    this.at = Math.max(this.at, caller.at);
    return goesOn;
  }

  private async take(step: Step): Promise<boolean> {
    if (Array.isArray(step)) return (await Promise.all(step.map((helper) => this.delegate(helper)))).every(Boolean);
    if (typeof step !== 'string') return this.call(step);
    await this.report({ kind: 'say', text: step, tokens: await this.think() });
    return true;
  }

  async turn(
    { prompt, steps, reply, background }: Pick<Story, 'prompt' | 'steps' | 'reply' | 'background'> = this.story,
  ): Promise<void> {
    if (!this.thread.agent) this.thread.runId = crypto.randomUUID();
    let goesOn = !(await this.report({ kind: 'prompt', text: prompt }));
    for (const step of steps) goesOn &&= await this.take(step);
    const text = goesOn ? reply : 'I was not allowed to go on, so I have stopped here.';
    await this.take(text);
    await this.report({ kind: 'finish', text, background });
  }
}
