import { FileDiffIcon } from '@primer/octicons-react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { Diff, DiffSize } from '../text/diff.tsx';
import { count, counted, dateAndTime, within } from '../text/format.ts';
import { visible } from '../text/visible.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';
import { Ago } from '../ui/time.tsx';
import { OutcomeBadge } from './outcome.tsx';
import { pathOf } from './session-link.tsx';
import { agentName, type Subject } from './subject.ts';

const FILES = graphql('query Files($id: ID!) { session(id: $id) { files { path reads writes lastTouchedAt } } }');
const EDITS = graphql(`
  query Edits($id: String, $path: String!, $limit: Int) {
    fileHistory(sessionId: $id, path: $path, writesOnly: true, limit: $limit) { at toolCall { id name agentId outcome diff } }
  }
`);
const MAX_EDITS = 100;

function Edits({ session, path }: { session: Subject; path: string }) {
  const query = useQuery(
    EDITS,
    { id: session.id, path, limit: MAX_EDITS },
    { live: { sessionId: session.id, everyMs: 1000 } },
  );
  return (
    <Loaded query={query}>
      {({ fileHistory }) => (
        <>
          {fileHistory.length === MAX_EDITS && <p className="muted">Only the latest {MAX_EDITS} changes are shown.</p>}
          {fileHistory.toReversed().map(({ at, toolCall: { id, name, agentId, outcome, diff } }) => (
            <div key={id} className="stack tight">
              <div className="facts">
                <Link className="link" href={pathOf(session.id, { call: id })}>
                  {name}
                </Link>
                <span>{dateAndTime(at)}</span>
                {agentId && (
                  <span>
                    <span className="clip">{agentName(session, agentId)}</span>
                  </span>
                )}
                {diff && <DiffSize text={diff} />}
                <OutcomeBadge outcome={outcome} />
              </div>
              {diff && <Diff text={diff} file={path} lines={40} />}
            </div>
          ))}
        </>
      )}
    </Loaded>
  );
}

export function Files({ session }: { session: Subject }) {
  const query = useQuery(FILES, { id: session.id }, { live: { sessionId: session.id, everyMs: 1000 } });
  const files = query.data?.session?.files ?? [];
  const [changed, onlyRead] = [files.filter(({ writes }) => writes > 0), files.filter(({ writes }) => writes === 0)];
  const name = (path: string) => (
    <span className="mono grow clip" title={path}>
      {visible(within(session.cwd, path))}
    </span>
  );
  return (
    <section className="session-page" aria-label="Files">
      <div className="page">
        <Loaded query={query}>
          {() => (
            <>
              <Panel title="Changed" hint={changed.length > 0 && counted(changed.length, 'file')}>
                <div className="list">
                  {changed.map(({ path, writes, lastTouchedAt }) => (
                    <Disclosure
                      key={path}
                      summary={
                        <>
                          {name(path)}
                          <span className="facts fixed">
                            <span>{counted(writes, 'change')}</span>
                            <span className="wide-only">
                              <Ago at={lastTouchedAt} />
                            </span>
                          </span>
                        </>
                      }
                    >
                      <Edits session={session} path={path} />
                    </Disclosure>
                  ))}
                </div>
                {changed.length === 0 && (
                  <Empty icon={FileDiffIcon} title="No file was changed">
                    <p>Edits and patches are listed here. What a shell command writes is not known.</p>
                  </Empty>
                )}
              </Panel>
              {onlyRead.length > 0 && (
                <Panel title="Only read" hint={counted(onlyRead.length, 'file')}>
                  <Table
                    rows={onlyRead}
                    keyOf={({ path }) => path}
                    columns={[
                      { title: 'File', kind: 'main', cell: ({ path }) => name(path) },
                      { title: 'Reads', kind: 'number', cell: ({ reads }) => count(reads) },
                    ]}
                  />
                </Panel>
              )}
            </>
          )}
        </Loaded>
      </div>
    </section>
  );
}
