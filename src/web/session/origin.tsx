import { DeviceDesktopIcon, FileDirectoryIcon, GitBranchIcon, PersonIcon, TerminalIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { useSetting } from '../data/use-setting.ts';

export const ORIGIN = graphql(
  'fragment Origin on Session { project { name path } cwd gitBranch clientTitle model owner machine }',
);

/** Where a session runs, as entries of a `facts` line. */
export function Origin({ session }: { session: ResultOf<typeof ORIGIN> }) {
  const { project, gitBranch, clientTitle, model, owner, machine } = session;
  const isTeam = useSetting()?.viewer.isTeam;
  return (
    <>
      {isTeam && (
        <span title="Owner">
          <PersonIcon size={12} />
          {owner}
        </span>
      )}
      {isTeam && machine && (
        <span title="Machine">
          <DeviceDesktopIcon size={12} />
          <span className="clip">{machine}</span>
        </span>
      )}
      {project && (
        <span title={project.path}>
          <FileDirectoryIcon size={12} />
          <span className="clip">{project.name}</span>
        </span>
      )}
      {gitBranch && (
        <span title="Branch">
          <GitBranchIcon size={12} />
          <span className="clip">{gitBranch}</span>
        </span>
      )}
      <span title={model ?? undefined}>
        <TerminalIcon size={12} />
        {clientTitle}
      </span>
    </>
  );
}
