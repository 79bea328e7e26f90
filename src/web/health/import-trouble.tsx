import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { counted } from '../text/format.ts';
import { Badge } from '../ui/badge.tsx';
import { Panel } from '../ui/page.tsx';

export const IMPORT_TROUBLE = graphql(
  'fragment ImportTrouble on ImportStatus { failures { file reason } damagedLineCount damagedLines(limit: 10) { file line reason } }',
);

export function ImportTrouble({
  status: { failures, damagedLineCount, damagedLines },
}: {
  status: ResultOf<typeof IMPORT_TROUBLE>;
}) {
  const entries = [
    ...failures.map(({ file, reason }) => ({ place: file, reason, mark: <Badge tone="bad">Not read</Badge> })),
    ...damagedLines.map(({ file, line, reason }) => ({
      place: `${file}:${line}`,
      reason,
      mark: <Badge tone="warn">Skipped</Badge>,
    })),
  ];
  if (entries.length === 0) return null;
  return (
    <Panel
      title="Import problems"
      hint={`${counted(failures.length, 'unread file')}, ${counted(damagedLineCount, 'damaged line')}`}
    >
      <ul className="list">
        {entries.map(({ place, reason, mark }) => (
          <li key={place} className="row">
            <div className="grow">
              {reason}
              <p className="mono muted">{place}</p>
            </div>
            {mark}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
