import type { Command } from 'commander';
import { Problem } from '../../model/problem.ts';
import { connect } from '../daemon-client.ts';
import { clockTime, shortId } from '../figures.ts';
import { limitOption } from '../options.ts';
import { querySession } from '../session-query.ts';
import { examples, jsonText, oneLine, print, styled, terminalWidth } from '../terminal.ts';

interface Hook {
  id: string;
  sessionId: string;
  recordedAt: string;
  eventName: string;
  toolName: string | null;
  toolCall?: { summary: string } | null;
  [detail: string]: unknown;
}

const HEAD = 'id recordedAt sessionId client eventName toolName';
const DETAILS = ['error', 'prompt', 'lastAssistantMessage', 'message', 'reason', 'source', 'filePath'];
const MAX_DETAIL_CHARACTERS = 200;

function lineOf(hook: Hook): string {
  const detail = [hook.toolCall?.summary, ...DETAILS.map((field) => hook[field])].filter(Boolean).join(' · ');
  const head = `${styled('dim', clockTime(hook.recordedAt))}  ${oneLine(shortId(hook.sessionId)).padEnd(8)}`;
  const event = styled(hook.error ? 'red' : 'cyan', oneLine(hook.eventName).padEnd(18));
  const rest = oneLine(`${hook.toolName ?? ''} ${detail.slice(0, MAX_DETAIL_CHARACTERS)}`);
  return Bun.sliceAnsi(`${head}  ${event}  ${rest}`, 0, Math.min(terminalWidth(), 1000), '…').trimEnd();
}

export default (command: Command) =>
  command
    .description('Follow hook events as they happen')
    .argument('[session]', 'only this session')
    .addOption(limitOption(10))
    .option('--tool <name>', 'only this tool')
    .option('--json', 'print one JSON object a line, with the whole payload')
    .addHelpText('after', examples('hookline tail --tool Bash'))
    .action(
      async (name: string | undefined, { limit, tool, json }: { limit: number; tool?: string; json?: boolean }) => {
        const daemon = await connect();
        const variables = { tool, session: name && (await querySession<{ id: string }>(daemon, name, 'id')).id };
        const fields = json ? `${HEAD} payload` : `${HEAD} toolCall { summary } ${DETAILS.join(' ')}`;
        const show = (hook: Hook) =>
          print(json ? jsonText({ ...hook, payload: JSON.parse(String(hook.payload)) }) : lineOf(hook));
        // Subscribed first, so that nothing falls between the past and the live events.
        const live = await daemon.subscribe<{ hookRecorded: Hook | null }>(
          `subscription ($session: String, $tool: String) { hookRecorded(sessionId: $session, toolName: $tool) { ${fields} } }`,
          variables,
        );
        const { hooks } = await daemon.query<{ hooks: Hook[] }>(
          `query ($session: String, $tool: String) { hooks(limit: ${limit}, filter: { sessionId: $session, toolName: $tool }) { ${fields} } }`,
          variables,
        );
        for (const hook of hooks.toReversed()) await show(hook);
        const shown = new Set(hooks.map((hook) => hook.id));
        for await (const { hookRecorded } of live)
          if (hookRecorded && !shown.has(hookRecorded.id)) await show(hookRecorded);
        throw new Problem('unavailable', 'The daemon has stopped.');
      },
    );
