import { type Check, ok, warning } from '../check.ts';

export const check: Check = async ({ query, status }) => {
  // The daemon's own check says why it does not answer.
  if (!(await status().catch(() => undefined))) return [];
  const { teamConnection: team } = await query<{
    teamConnection: { url: string; user: string; backlog: number; problem: string | null } | null;
  }>('{ teamConnection { url user backlog problem } }');
  if (!team) return [];
  if (!team.problem) return [ok(`Forwarding to ${team.url} as ${team.user}.`)];
  return [
    warning(
      `${team.backlog} items wait for the team's server, and no stop given there arrives. ${team.problem}`,
      'It catches up by itself once the server answers. For a token that has ended, run `hookline connect` with a new one.',
    ),
  ];
};
