import type { VariablesOf } from 'gql.tada';
import { act } from '../data/act.ts';
import { graphql } from '../data/graphql.ts';
import { toast } from '../ui/toasts.tsx';

const STOP = graphql('mutation Stop($scope: ControlScope!) { result: stop(scope: $scope) { notes reachable } }');
const PAUSE = graphql('mutation Pause($scope: ControlScope!) { result: pause(scope: $scope) { notes reachable } }');
const RESUME = graphql('mutation Resume($scope: ControlScope!) { result: resume(scope: $scope) { notes reachable } }');

const VERBS = {
  stop: [STOP, 'Stop requested'],
  pause: [PAUSE, 'Pause requested'],
  resume: [RESUME, 'Resumed'],
} as const;

/** Stops, pauses or resumes, and tells what that cannot reach. */
export async function control(verb: keyof typeof VERBS, scope: VariablesOf<typeof STOP>['scope']): Promise<void> {
  const [mutation, title] = VERBS[verb];
  const { notes, reachable } = (await act(mutation, { scope })).result;
  toast({ tone: reachable ? 'info' : 'warn', title, lines: notes });
}
