import { FileDirectoryIcon, GitBranchIcon, TerminalIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';

export const ORIGIN = graphql('fragment Origin on Session { project { name path } cwd gitBranch clientTitle model }');

/** Where a session runs, as entries of a `facts` line. */
export const Origin = ({
  session: { project, gitBranch, clientTitle, model },
}: {
  session: ResultOf<typeof ORIGIN>;
}) => (
  <>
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
