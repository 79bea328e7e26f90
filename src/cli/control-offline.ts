import { type ControlChange, changedBy, NO_RESTRAINTS, type Scope } from '../guard/controls.ts';
import type { NamedScope } from '../guard/resolve-scope.ts';
import { readStateFile, writeStateFile } from '../guard/state-file.ts';
import { currentHome } from '../home/home.ts';
import { Problem } from '../model/problem.ts';

const WHOLE_ID = /^[\da-f-]{36}$/;

/** The brake must work, and must let go, when no daemon can start. The next one takes the change from the file. */
export function controlOffline(verb: 'stop' | 'resume', { sessionId, project, all }: NamedScope): string {
  const home = currentHome();
  const state = readStateFile(home) ?? (all ? NO_RESTRAINTS : undefined);
  if (!state) throw new Problem('unavailable', `The guard's state in ${home.guard} is damaged. Only --all works now.`);
  const isKnown = state.controls.some(({ scope }) => 'sessionId' in scope && scope.sessionId === sessionId);
  if (sessionId != null && !isKnown && !WHOLE_ID.test(sessionId))
    throw new Problem('invalid', "Without the daemon, give the session's whole id, --project or --all.");

  const at = Date.now();
  const scope: Scope = sessionId
    ? { kind: 'session', sessionId }
    : project
      ? { kind: 'project', project }
      : { kind: 'all' };
  const change: ControlChange =
    verb === 'stop'
      ? { kind: 'restrain', control: { kind: 'stop', scope, cause: 'person', at } }
      : { kind: 'resume', scope };
  writeStateFile(home, { ...changedBy(state, change, at), isAhead: true });
  return verb === 'stop'
    ? 'The stop is saved, and hooks enforce it by themselves. No turn was interrupted, and commands that have started run on.'
    : 'The resume is saved, and hooks follow it by themselves.';
}
