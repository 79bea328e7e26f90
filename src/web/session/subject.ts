import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { shortId } from '../text/format.ts';

/** What every tab knows of its session. */
export const SUBJECT = graphql(`
  fragment Subject on Session {
    id: ref cwd state
    project { name path }
    subagents { id agentType description state }
    agentControls { agentId kind }
  }
`);
export type Subject = ResultOf<typeof SUBJECT>;

export function agentName({ subagents }: Subject, agentId: string): string {
  const agent = subagents.find(({ id }) => id === agentId);
  return [agent?.agentType ?? 'Subagent', agent?.description ?? shortId(agentId)].join(': ');
}
