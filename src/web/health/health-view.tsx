import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { count, counted, percent } from '../text/format.ts';
import { Figure, Figures, Meter } from '../ui/figures.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Ago } from '../ui/time.tsx';
import { Clients } from './clients.tsx';
import { Doctor } from './doctor.tsx';
import { Drift } from './drift.tsx';
import { Gaps } from './gaps.tsx';
import { IMPORT_TROUBLE, ImportTrouble } from './import-trouble.tsx';

const HEALTH = graphql(
  `query Health {
    hooks(limit: 1) { eventName recordedAt session { clientTitle } }
    stats { totalSessions totalHooks }
    importStatus { ...ImportTrouble backlog running { bytes bytesRead } }
  }`,
  [IMPORT_TROUBLE],
);

export function HealthView() {
  const query = useQuery(HEALTH, {}, { live: { everyMs: 500, pollMs: 2000 } });
  const isLocal = useSetting()?.isLocal;
  return (
    <Page title="Health">
      <Loaded query={query}>
        {({ hooks: [last], stats, importStatus }) => {
          const { backlog, running } = importStatus;
          const total = (field: 'bytes' | 'bytesRead') => running.reduce((sum, each) => sum + each[field], 0);
          const share = total('bytesRead') / total('bytes');
          return (
            <>
              <Figures>
                <Figure
                  label="Last event"
                  hint={last ? `${last.eventName} from ${last.session.clientTitle}` : 'No hook has reported yet'}
                >
                  {last ? <Ago at={last.recordedAt} /> : 'Never'}
                </Figure>
                <Figure label="Recorded" hint={counted(stats.totalHooks, 'hook event')}>
                  {counted(stats.totalSessions, 'session')}
                </Figure>
                {backlog > 0 && total('bytes') > 0 ? (
                  <Figure
                    label="Import"
                    hint={
                      <span className="row">
                        {count(backlog)} files to go
                        <span className="grow">
                          <Meter share={share} />
                        </span>
                      </span>
                    }
                  >
                    {percent(share)}
                  </Figure>
                ) : (
                  <Figure
                    label="Import"
                    hint={isLocal ? "The clients' folders are followed" : 'Each laptop imports its own'}
                  >
                    {importStatus.failures.length > 0 ? 'Retrying' : 'Up to date'}
                  </Figure>
                )}
              </Figures>
              {isLocal && (
                <div className="columns">
                  <Clients />
                  <Doctor />
                </div>
              )}
              <ImportTrouble status={importStatus} />
              <div className="columns">
                <Gaps />
                <Drift />
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
