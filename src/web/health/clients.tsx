import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { counted } from '../text/format.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';

const CLIENTS = graphql(
  'query Clients { installations { title version file state error events missingEvents untrustedEvents installCommand } }',
);
type Installation = ResultOf<typeof CLIENTS>['installations'][number];

type Description = [label: string, tone: Tone, explain: (installation: Installation) => string | null];

const SIMULATED: Description = [
  'Simulated',
  'neutral',
  () => 'The demo installs no hooks. Its agents ask the guard directly.',
];
const STATES: Record<Installation['state'], Description> = {
  INSTALLED: ['Installed', 'good', ({ events }) => `Hooks are in place for ${counted(events.length, 'event')}.`],
  NO_CLIENT: ['Not found', 'neutral', () => 'This client is not on this machine.'],
  NOT_INSTALLED: ['No hooks', 'warn', () => 'Its transcripts are imported, but its agents cannot be stopped.'],
  INCOMPLETE: [
    'Incomplete',
    'warn',
    ({ missingEvents }) => `Hooks are missing or out of date: ${missingEvents.join(', ')}.`,
  ],
  UNTRUSTED: [
    'Not trusted',
    'warn',
    ({ untrustedEvents }) =>
      `${counted(untrustedEvents.length, 'hook')} will not run until you trust them with /hooks in the client.`,
  ],
  UNREADABLE: ['Unreadable', 'bad', ({ error }) => error],
};

export function Clients() {
  // Asking runs each client for its version, so only the clock refreshes this.
  const query = useQuery(CLIENTS, {}, { live: { everyMs: 20_000 } });
  const isDemo = useSetting()?.isDemo;
  return (
    <Panel title="Clients">
      <Loaded query={query}>
        {({ installations }) => (
          <ul className="list">
            {installations.map((installation) => {
              const { title, version, file, state, installCommand } = installation;
              const [label, tone, explain] = isDemo ? SIMULATED : STATES[state];
              return (
                <li key={file}>
                  <div className="row">
                    <strong>{title}</strong>
                    <span className="grow muted">{version}</span>
                    <Badge tone={tone}>{label}</Badge>
                  </div>
                  <p className="muted">{explain(installation)}</p>
                  {!isDemo && state !== 'NO_CLIENT' && <p className="mono muted">{file}</p>}
                  {!isDemo && ['NOT_INSTALLED', 'INCOMPLETE'].includes(state) && (
                    <div className="row">
                      <code>{installCommand}</code>
                      <CopyButton text={installCommand} label="Copy the command" />
                    </div>
                  )}
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}
