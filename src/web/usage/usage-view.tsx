import { GraphIcon } from '@primer/octicons-react';
import { useMemo } from 'react';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { Cost } from '../session/cost.tsx';
import { ClientFilter, ProjectFilter, startOfPeriod } from '../sessions/filters.tsx';
import { compact, count, lastSegment, percent, usd } from '../text/format.ts';
import { chosen, Segments, Select } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Figure, Figures } from '../ui/figures.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { BarChart } from './bar-chart.tsx';
import { cacheHitRate, chartOf, tokensOf, USAGE } from './report.ts';
import { ShareTable } from './share-table.tsx';
import { ToolStats } from './tool-stats.tsx';

const PERIODS = [
  ['', 'Last 30 days'],
  ['7', 'Last 7 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last 365 days'],
  ['all', 'All time'],
] as const;
const SPLITS = [
  ['MODEL', 'Model'],
  ['PROJECT', 'Project'],
  ['CLIENT', 'Client'],
] as const;
const MEASURE_OPTIONS = [
  ['cost', 'Cost'],
  ['tokens', 'Tokens'],
] as const;
const FORMATS = { cost: usd, tokens: compact };

export function UsageView() {
  const [given, change] = useParameters('days', 'by', 'measure', 'project', 'client');
  const { project, client } = given;
  const [days, split, measure] = [
    chosen(PERIODS, given.days),
    chosen(SPLITS, given.by),
    chosen(MEASURE_OPTIONS, given.measure),
  ];
  const step = days === 'all' || days === '365' ? 'WEEK' : 'DAY';
  const since = startOfPeriod(days || '30');
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const query = useQuery(USAGE, { step, split, since, timezone, project, client }, { live: { everyMs: 5000 } });
  const { data } = query;
  const clients = useSetting()?.clients;
  const chart = useMemo(() => {
    const nameOf = (key: string) =>
      (split === 'PROJECT' ? lastSegment(key) : clients?.find(({ name }) => name === key)?.title) || key || 'Unknown';
    return data && chartOf(data, { measure, step, since, nameOf });
  }, [data, measure, step, since, split, clients]);

  return (
    <Page
      title="Usage"
      actions={
        <>
          <ProjectFilter value={project} onChange={(value) => change({ project: value })} />
          <ClientFilter value={client} onChange={(value) => change({ client: value })} />
          <Select label="Period" options={PERIODS} value={days} onChange={(value) => change({ days: value })} />
        </>
      }
    >
      {data && (
        <Figures>
          <Figure label="Cost" hint="An estimate at list prices">
            <Cost usage={data.shares.totals} />
          </Figure>
          <Figure label="Tokens" hint={`${compact(data.shares.totals.outputTokens)} of them output`}>
            {compact(tokensOf(data.shares.totals))}
          </Figure>
          <Figure label="Cache hit rate" hint="Of all input tokens">
            {percent(cacheHitRate(data.shares.totals))}
          </Figure>
          <Figure label="Model responses" hint="Each counted once">
            {count(data.shares.totals.responses)}
          </Figure>
        </Figures>
      )}
      {data && data.shares.totals.unpricedModels.length > 0 && (
        <Notice>
          No price is known for {data.shares.totals.unpricedModels.join(', ')}, so the cost is partial. Add prices under{' '}
          <code>[prices]</code> in config.toml.
        </Notice>
      )}
      <Panel
        title={`${measure === 'cost' ? 'Cost' : 'Tokens'} per ${step.toLowerCase()}`}
        actions={
          <>
            <Segments
              label="Measure"
              options={MEASURE_OPTIONS}
              value={measure}
              onChange={(value) => change({ measure: value })}
            />
            <Segments label="Split by" options={SPLITS} value={split} onChange={(value) => change({ by: value })} />
          </>
        }
      >
        <Loaded query={query}>
          {({ shares: { totals } }) =>
            chart && chart.ranked.length > 0 ? (
              <>
                <BarChart times={chart.times} series={chart.series} format={FORMATS[measure]} />
                <ShareTable
                  title={SPLITS.find(([value]) => value === split)?.[1] ?? ''}
                  rows={chart.ranked}
                  totals={totals}
                  measure={measure}
                />
              </>
            ) : (
              <Empty icon={GraphIcon} title="No usage in this period">
                {days !== 'all' && (
                  <button type="button" className="link" onClick={() => change({ days: 'all' })}>
                    Show all time
                  </button>
                )}
              </Empty>
            )
          }
        </Loaded>
      </Panel>
      <ToolStats />
    </Page>
  );
}
