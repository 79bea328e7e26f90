import type { Gate } from '../../model/decision.ts';
import { commonOutputOf, type DecisionFormat, questionIn } from '../decision-format.ts';

const GATES = new Map<unknown, Gate>([
  ['PreToolUse', 'call'],
  // A skill's inline shell command gets no PreToolUse.
  ['PreSkillShellCommand', 'call'],
  ['PermissionRequest', 'permission'],
  ['UserPromptSubmit', 'prompt'],
]);
/** The modes in which `ask` is known to reach a person. */
const PROMPTING_MODES = new Set<unknown>(['default', 'acceptEdits', 'plan']);
const DIALOG_TOOLS = new Set<unknown>(['AskUserQuestion', 'ExitPlanMode']);

export const claudeCodeDecisions: DecisionFormat = {
  questionOf(payload, { interactive = false }) {
    const question = questionIn(payload, GATES);
    if (question?.gate === 'permission') {
      // The main thread's dialog opens while its hook is held. A subagent's opens only afterwards.
      question.canPrompt = interactive && question.agentId === undefined;
      question.needsTerminal = DIALOG_TOOLS.has(question.tool);
    } else if (question?.eventName === 'PreToolUse') {
      question.canPrompt = interactive && PROMPTING_MODES.has(payload.permission_mode);
    }
    return question;
  },

  outputOf(question, answer) {
    const output = commonOutputOf(question, answer);
    if (answer.kind !== 'deny' || !answer.endsTurn || question.gate === 'prompt') return output;
    if (question.gate === 'call') return { ...output, continue: false, stopReason: answer.reason };
    const decision = { behavior: 'deny', message: answer.reason, interrupt: true };
    return { hookSpecificOutput: { hookEventName: question.eventName, decision } };
  },

  otherNames: new Map([
    ['Edit', ['apply_patch']],
    ['Write', ['apply_patch']],
    ['MultiEdit', ['Edit', 'apply_patch']],
    ['NotebookEdit', ['Edit', 'apply_patch']],
    ['Agent', ['Task', 'spawn_agent']],
    ['Task', ['Agent', 'spawn_agent']],
  ]),
  pollingTool: /^(BashOutput|TaskOutput|TaskGet|TaskList|Monitor|Sleep)$/,
  hookFiles: ['settings.json'],
  offSwitch: { file: /\/\.claude\/settings(\.local)?\.json$/, text: /disableAllHooks/ },
  beyondHooks: 'A command that has started runs to its end, and so do background tasks.',
};
