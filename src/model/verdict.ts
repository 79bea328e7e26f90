/** How a hook's process ended. `exitCode` is null when it was ended from outside, as after a timeout. */
export interface HookResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export const EFFECTS = {
  none: 'goes on as if there were no hook',
  block: 'blocks it',
  allow: 'allows it without asking the user',
  ask: 'asks the user',
  defer: 'leaves the call unanswered, and a headless run ends',
  rewrite: 'goes on with what the hook put in its place',
  context: 'gives the text to the model',
  feedback: 'gives the reason to the model; the tool has already run',
  keep_going: 'does not stop: the model goes on with the reason as its instruction',
  halt: 'ends the turn',
  run_then_halt: 'still runs the tool, then ends the turn',
  block_and_halt: 'blocks it and ends the turn',
} as const;
export type Effect = keyof typeof EFFECTS;

export interface Fault {
  message: string;
  fix: string;
}

/** What a client does with a hook's result. */
export interface Verdict {
  effect: Effect;
  /** The client counts the hook as failed. */
  rejected?: Fault;
  /** The client drops, without a word, something that was meant as an answer. */
  ignored?: Fault;
}

/** Stands for a part of an answer that only running the hook would tell. It passes every check. */
export const COMPUTED = '\uE000';

/** No client waits for an async hook, so it can decide nothing. */
export function verdictWhenAsync({ effect }: Verdict): Verdict {
  if (effect === 'context') return { effect };
  const wouldBlock = effect === 'block' || effect === 'block_and_halt';
  return {
    effect: 'none',
    ignored: wouldBlock ? { message: 'an async hook cannot block', fix: 'Remove "async".' } : undefined,
  };
}
