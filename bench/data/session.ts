// One Claude Code session, as its hooks and its transcript. Sizes and the mix of tools follow 339 public sessions.
import { textOf } from './corpus.ts';
import { createRandom, type Random, type Spread } from './random.ts';

const RESULT_BYTES: Spread = [
  [0, 12],
  [0.5, 358],
  [0.9, 4460],
  [0.99, 27_503],
  [1, 480_397],
];
const FILE_BYTES: Spread = [
  [0, 800],
  [0.5, 11_000],
  [0.9, 36_000],
  [0.99, 90_000],
  [1, 500_000],
];
const SHORT_BYTES: Spread = [
  [0, 20],
  [0.5, 160],
  [0.9, 900],
  [1, 6000],
];
const TOOLS = Object.entries({
  Bash: 34,
  Read: 23,
  Edit: 21,
  Grep: 10,
  Write: 4,
  Glob: 4,
  mcp__docs__lookup: 4,
}).flatMap(([name, share]) => Array<string>(share).fill(name));
const COMMANDS = [
  'npm test --',
  'git diff',
  'git log --oneline -n 20 --',
  'cat',
  'npx tsc --noEmit && wc -l',
  'ls -la',
  'sed -n 1,80p',
];
const MODELS = ['claude-opus-4-6', 'claude-opus-4-6', 'claude-sonnet-4-5-20250929', 'claude-haiku-4-5-20251001'];
const PROJECTS = 40;
const FILES_PER_PROJECT = 300;
const CALLS_PER_RUN = 12;
const FAILING_SHARE = 0.04;

export interface SessionPlan {
  seed: string;
  calls: number;
  startsAt: number;
}

export interface GeneratedSession {
  id: string;
  cwd: string;
  hooks: { at: number; text: string }[];
  transcript: string[];
  outputTokens: number;
}

/** A call's input, its result as the hook has it, and as the model saw it. */
function callOf(name: string, cwd: string, random: Random): { input: object; response: unknown; seen: string } {
  const file = `${cwd}/src/part${random.below(12)}/module${random.below(FILES_PER_PROJECT / 12)}.ts`;
  const text = textOf('code', random.size(RESULT_BYTES), random);
  const words = () => textOf('prose', 30, random).replace(/\W+/g, ' ').trim();
  if (name === 'Bash') {
    const input = { command: `${random.pick(COMMANDS)} ${file}`, description: words() };
    return { input, response: { stdout: text, stderr: '', interrupted: false, isImage: false }, seen: text };
  }
  if (name === 'Read') {
    const lines = text.split('\n');
    const response = { type: 'text', file: { filePath: file, content: text, numLines: lines.length, startLine: 1 } };
    return {
      input: { file_path: file },
      response,
      seen: lines.map((line, index) => `${index + 1}\t${line}`).join('\n'),
    };
  }
  if (name === 'Edit') {
    const originalFile = textOf('code', random.size(FILE_BYTES), random);
    const oldString = originalFile.slice(400, 400 + random.size(SHORT_BYTES)).toWellFormed();
    const newString = oldString + textOf('code', random.size(SHORT_BYTES), random);
    const structuredPatch = [{ oldStart: 12, lines: newString.split('\n').map((line) => `+${line}`) }];
    const response = { filePath: file, oldString, newString, originalFile, structuredPatch, userModified: false };
    return {
      input: { file_path: file, old_string: oldString, new_string: newString },
      response,
      seen: `The file ${file} has been updated successfully.`,
    };
  }
  if (name === 'Write') {
    return {
      input: { file_path: file, content: text },
      response: { type: 'create', filePath: file, content: text, structuredPatch: [] },
      seen: `File created successfully at: ${file}`,
    };
  }
  const response = name.startsWith('mcp__')
    ? [{ type: 'text', text }]
    : { mode: 'content', content: text, numFiles: 3 };
  return { input: { pattern: words(), path: `${cwd}/src` }, response, seen: text };
}

export function generateSession({ seed, calls, startsAt }: SessionPlan): GeneratedSession {
  const random = createRandom(seed);
  const id = random.uuid();
  const cwd = `/home/dev/project${Math.floor(PROJECTS * random.next() ** 2)}`;
  const model = random.pick(MODELS);
  const session: GeneratedSession = { id, cwd, hooks: [], transcript: [], outputTokens: 0 };
  const common = {
    session_id: id,
    transcript_path: `/home/dev/.claude/projects/${cwd.replaceAll('/', '-')}/${id}.jsonl`,
    cwd,
  };
  let clock = startsAt;
  let promptId: string | undefined;
  let parentUuid: string | null = null;

  function hook(hook_event_name: string, fields: object): void {
    clock += 2 + random.below(40);
    const text = JSON.stringify({
      ...common,
      prompt_id: promptId,
      permission_mode: 'default',
      model,
      hook_event_name,
      ...fields,
    });
    session.hooks.push({ at: clock, text });
  }

  function line(type: string, fields: object): void {
    const uuid = random.uuid();
    const place = {
      parentUuid,
      isSidechain: false,
      userType: 'external',
      cwd,
      sessionId: id,
      version: '2.1.358',
      gitBranch: 'main',
    };
    session.transcript.push(
      JSON.stringify({ ...place, ...fields, type, uuid, timestamp: new Date(clock).toISOString() }),
    );
    parentUuid = uuid;
  }

  function respond(...blocks: object[]): void {
    clock += 1000 + random.below(12_000);
    const written = random.below(4000);
    const usage = {
      input_tokens: 1 + random.below(9),
      cache_creation_input_tokens: written,
      cache_read_input_tokens: 15_000 + random.below(150_000),
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: written },
      output_tokens: 20 + random.below(700),
      service_tier: 'standard',
    };
    session.outputTokens += usage.output_tokens;
    const [messageId, requestId] = [`msg_01${random.letters(22)}`, `req_011${random.letters(21)}`];
    for (const block of blocks) {
      const message = {
        model,
        id: messageId,
        type: 'message',
        role: 'assistant',
        content: [block],
        stop_reason: null,
        usage,
      };
      line('assistant', { message, requestId });
    }
  }

  const say = () => ({ type: 'text', text: textOf('prose', random.size(SHORT_BYTES), random) });

  function call(): void {
    const [tool_name, tool_use_id] = [random.pick(TOOLS), `toolu_01${random.letters(22)}`];
    const { input: tool_input, response, seen } = callOf(tool_name, cwd, random);
    const use = { type: 'tool_use', id: tool_use_id, name: tool_name, input: tool_input };
    respond(...(random.next() < 0.4 ? [say(), use] : [use]));
    hook('PreToolUse', { tool_name, tool_input, tool_use_id });
    const duration_ms = Math.round(2 ** (random.next() * 13));
    clock += duration_ms;
    const error = random.next() < FAILING_SHARE ? `Exit code 1\n${seen.slice(0, 2000).toWellFormed()}` : undefined;
    if (error)
      hook('PostToolUseFailure', { tool_name, tool_input, tool_use_id, error, is_interrupt: false, duration_ms });
    else hook('PostToolUse', { tool_name, tool_input, tool_response: response, tool_use_id, duration_ms });
    hook('PostToolBatch', { tool_calls: [{ tool_name, tool_input, tool_use_id, tool_response: error ?? seen }] });
    const content = [{ tool_use_id, type: 'tool_result', content: error ?? seen, is_error: error !== undefined }];
    line('user', { promptId, message: { role: 'user', content }, toolUseResult: error ?? response });
  }

  hook('SessionStart', { source: 'startup' });
  for (let made = 0; made < calls;) {
    promptId = random.uuid();
    const prompt = `Please look at this. ${say().text}`;
    hook('UserPromptSubmit', { prompt });
    line('user', { promptId, promptSource: 'typed', message: { role: 'user', content: prompt } });
    for (const end = Math.min(calls, made + 1 + random.below(2 * CALLS_PER_RUN)); made < end; made++) call();
    const reply = say();
    respond(reply);
    hook('Stop', {
      stop_hook_active: false,
      last_assistant_message: reply.text,
      background_tasks: [],
      session_crons: [],
    });
    clock += random.below(120_000);
  }
  hook('SessionEnd', { reason: 'prompt_input_exit' });
  return session;
}
