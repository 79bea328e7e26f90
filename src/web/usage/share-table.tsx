import { Cost } from '../session/cost.tsx';
import { compact, count, percent } from '../text/format.ts';
import { Meter } from '../ui/figures.tsx';
import { Table } from '../ui/table.tsx';
import { cacheHitRate, type chartOf, MAX_SERIES, MEASURES, type Spend } from './report.ts';

const MAX_TABLE_ROWS = 50;

interface Props {
  title: string;
  rows: ReturnType<typeof chartOf>['ranked'];
  totals: Spend;
  measure: keyof typeof MEASURES;
}

/** What each model, project or client used. It is the chart's legend too. */
export const ShareTable = ({ title, rows, totals, measure }: Props) => (
  <>
    <Table
      rows={rows.slice(0, MAX_TABLE_ROWS)}
      keyOf={({ key }) => key ?? ''}
      columns={[
        {
          title,
          kind: 'main',
          cell: ({ key, name, rank }) => (
            <span className="row" title={key ?? ''}>
              <span className={`swatch series-${Math.min(rank, MAX_SERIES - 1)}`} />
              <span className="clip">{name}</span>
            </span>
          ),
        },
        {
          title: 'Share',
          isOptional: true,
          cell: (row) => (
            <span className="share">
              <Meter share={MEASURES[measure](row) / MEASURES[measure](totals)} tone="neutral" />
            </span>
          ),
        },
        { title: 'Input', kind: 'number', isOptional: true, cell: (row) => compact(row.inputTokens) },
        { title: 'Output', kind: 'number', cell: (row) => compact(row.outputTokens) },
        {
          title: 'Cache read',
          kind: 'number',
          isOptional: true,
          cell: (row) => compact(row.cacheReadTokens),
        },
        {
          title: 'Cache write',
          kind: 'number',
          isOptional: true,
          cell: (row) => compact(row.cacheCreationTokens),
        },
        { title: 'Hit rate', kind: 'number', cell: (row) => percent(cacheHitRate(row)) },
        {
          title: 'Cost',
          kind: 'number',
          cell: (row) => (
            <strong>
              <Cost usage={row} />
            </strong>
          ),
        },
      ]}
    />
    {rows.length > MAX_TABLE_ROWS && (
      <p className="pager muted">And {count(rows.length - MAX_TABLE_ROWS)} more, which the totals include.</p>
    )}
  </>
);
