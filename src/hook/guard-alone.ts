import { existsSync } from 'node:fs';
import { decisionFormats } from '../clients/decisions.ts';
import { decide } from '../guard/decide.ts';
import { outcomeOf } from '../guard/outcome.ts';
import { policyOf } from '../guard/policy.ts';
import { Rulebook } from '../guard/rules/rulebook.ts';
import { readStateFile } from '../guard/state-file.ts';
import { leaveDecisions } from '../guard/unlogged-decisions.ts';
import { configOrDefault } from '../home/config.ts';
import { type Home, homeAt } from '../home/home.ts';
import { log } from '../home/log.ts';
import { projectOf } from '../home/project.ts';
import { bunCommand, PACKAGE_ROOT, reviveDaemon, savedEnvironment } from '../home/spawn-daemon.ts';
import type { Question } from '../model/decision.ts';
import type { HookEvent } from '../model/hook-event.ts';
import { asObject, asText, type JsonObject } from '../model/json.ts';
import { messageOf } from '../model/problem.ts';
import { sealerForQueue } from '../privacy/queue-keys.ts';
import { hasSavedStart, savedStart, saveStart } from '../record/session-files.ts';
import type { Reply } from './ask-daemon.ts';

const LOOK_AGAIN_MS = 250;
/** A hold hides some prompts. With no daemon to answer one for this long, it is left to its terminal. */
const MAX_HIDDEN_MS = 15_000;

function projectFor(home: Home, sessionId: string, payload: JsonObject, { origin }: HookEvent): string | undefined {
  const folder = origin.projectDir ?? asText(payload.cwd);
  const named = folder && projectOf(folder);
  const master = attempt(home, () => sealerForQueue(home));
  if (!hasSavedStart(home, sessionId))
    saveStart(home, sessionId, { project: named, folder: asText(payload.cwd) }, master);
  const stopped = readStateFile(home)?.controls.flatMap(({ scope }) => (scope.kind === 'project' ? scope.project : []));
  return savedStart(home, sessionId, master, [named ?? [], stopped ?? []].flat())?.project ?? named;
}

function attempt<Result>(home: Home, step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    log(home, `A hook's guard went on after a failure: ${messageOf(error)}`);
  }
}

function interruptLater(home: Home, { client }: HookEvent, { sessionId, agentId }: Question): void {
  Bun.spawn([...bunCommand('src/hook/interrupt.ts'), client, home.root, sessionId, ...(agentId ? [agentId] : [])], {
    cwd: PACKAGE_ROOT,
    env: savedEnvironment(home),
    stdio: ['ignore', 'ignore', 'ignore'],
    detached: true,
  }).unref();
}

/** Decides from the guard's folder. While the call is held, it keeps trying the daemon, which alone hears approvals. */
export async function guardAlone(event: HookEvent, root: string, askAgain: () => Promise<Reply>): Promise<string> {
  const home = homeAt(root);
  const { id, at, client } = event;
  const payload = asObject(JSON.parse(event.text)) ?? {};
  const project = projectFor(home, asText(payload.session_id) ?? '', payload, event);
  const question = decisionFormats[client].questionOf(payload, event.origin);
  if (!question) return '';
  const policy = policyOf(home, configOrDefault(home), attempt(home, () => savedEnvironment(home)) ?? {});
  const rulebook = new Rulebook(home);
  const logged = new Set<string>();

  for (let lastHeard = Date.now(); ;) {
    const now = Date.now();
    const ruling = decide(question, {
      client,
      state: readStateFile(home),
      project,
      ruleFiles: rulebook.filesFor(project),
      policy,
      now,
    });
    const isHidden = question.gate === 'permission' && !question.canPrompt;
    const isOverdue =
      now >= at + policy.holdMs || (isHidden && (existsSync(home.downMarker) || now - lastHeard > MAX_HIDDEN_MS));
    const { answer, denial, isHeld, decisions } = outcomeOf(
      { id, at, client, question },
      ruling,
      { isOverdue },
      Math.max(now, at + 0.001),
    );
    const news = decisions.filter((decision) => logged.size < logged.add(decision.id).size);
    if (news.length > 0) attempt(home, () => leaveDecisions(home, news));
    const output = answer && decisionFormats[client].outputOf(question, answer);
    if (denial?.endsTurn && question.gate !== 'prompt' && decisionFormats[client].halting)
      attempt(home, () => interruptLater(home, event, question));
    if (!isHeld) return output ? JSON.stringify(output) : '';

    attempt(home, () => reviveDaemon(home));
    await Bun.sleep(LOOK_AGAIN_MS);
    const reply = await askAgain();
    if (reply.output !== undefined) return reply.output;
    if (reply.isStored) lastHeard = Date.now();
  }
}
