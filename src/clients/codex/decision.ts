import type { Gate } from '../../model/decision.ts';
import { commonOutputOf, type DecisionFormat, questionIn } from '../decision-format.ts';
import { interruptThreads } from './control-socket.ts';

const GATES = new Map<unknown, Gate>([
  ['PreToolUse', 'call'],
  ['PermissionRequest', 'permission'],
  ['UserPromptSubmit', 'prompt'],
]);
const SUBAGENT_TOOL = ['spawn_agent', 'Agent', 'Task'];

export const codexDecisions: DecisionFormat = {
  // Nothing here can prompt: Codex knows no `ask`, and hides its own prompt while a hook is held.
  questionOf: (payload) => questionIn(payload, GATES),

  outputOf(question, answer) {
    if (question.gate !== 'call' || answer.kind === 'deny' || answer.kind === 'tell')
      return commonOutputOf(question, answer);
    // Codex counts `allow` and `ask` as a failed hook, and runs the call.
    return answer.kind === 'ask' ? commonOutputOf(question, { ...answer, kind: 'deny' }) : undefined;
  },

  otherNames: new Map([
    ['apply_patch', ['Edit', 'Write']],
    ['view_image', ['Read']],
    ['spawn_agent', SUBAGENT_TOOL],
    ['collaborationspawn_agent', SUBAGENT_TOOL],
  ]),
  pollingTool: /^(write_stdin|clock\w+|\w*wait(_agent)?|\w*list_agents)$/,
  hookFiles: ['hooks.json', 'config.toml'],
  offSwitch: { file: /\/\.codex\/config\.toml$/, text: /hooks/ },
  beyondHooks:
    'A command that has started runs to its end, and until the turn ends Codex can type into a shell that is open.',
  halting: {
    interrupt: interruptThreads,
    isSingleRun: (argv) => argv.some((word) => word === 'exec' || word === 'e') && !argv.includes('app-server'),
  },
};
