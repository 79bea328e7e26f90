import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { lastSegment } from '../text/format.ts';
import { type Options, Select } from '../ui/choices.tsx';

const PROJECTS = graphql('query ProjectPaths { projects { path } }');
const USERS = graphql('query Users { users { name } }');

interface Props {
  value: string | undefined;
  onChange: (value: string) => void;
}

export function ProjectFilter({ none = 'All projects', ...props }: Props & { none?: string }) {
  const paths = useQuery(PROJECTS, {}, { live: { everyMs: 10_000 } }).data?.projects.map(({ path }) => path) ?? [];
  const byName = Map.groupBy(new Set(paths), lastSegment);
  const options = [...byName].flatMap(([name, namesakes]) =>
    namesakes.map((path) => [path, namesakes.length > 1 ? path : name] as const),
  );
  options.sort(([, first], [, second]) => first.localeCompare(second));
  return <Select label="Project" options={[['', none], ...options]} {...props} />;
}

export function ClientFilter(props: Props) {
  const options = useSetting()?.clients.map(({ name, title }) => [name, title] as const) ?? [];
  return <Select label="Client" options={[['', 'All clients'], ...options]} {...props} />;
}

/** Only an admin of a team sees other users' sessions. */
export function OwnerFilter(props: Props) {
  const viewer = useSetting()?.viewer;
  const users = useQuery(USERS, viewer?.isTeam && viewer.role === 'ADMIN' ? {} : null, { live: false }).data?.users;
  return (
    users && (
      <Select
        label="Owner"
        options={[['', 'All users'], ...users.map(({ name }) => [name, name] as const)]}
        {...props}
      />
    )
  );
}

const PERIODS: Options = [
  ['', 'Any time'],
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['365', 'Last 365 days'],
];

export const PeriodFilter = (props: Props) => <Select label="Period" options={PERIODS} {...props} />;

/** The local midnight that starts the last so many days, today included. */
export function startOfPeriod(days: string | undefined): string | undefined {
  if (!/^\d{1,4}$/.test(days ?? '')) return undefined;
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - Number(days) + 1).toISOString();
}
