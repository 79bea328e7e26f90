import useSWR from 'swr';
import { graphql } from './graphql.ts';
import { read } from './use-query.ts';

const SETTING = graphql('query Setting { isDemo isLocal clients { name title } viewer { name role isTeam } }');
/** Many components use it, and it changes only when a user or a machine joins. */
const OPTIONS = { revalidateIfStale: false, errorRetryInterval: 1000, focusThrottleInterval: 60_000 };

/** What kind of server this is, and who is looking. */
export const useSetting = () => useSWR('setting', () => read(SETTING, {}), OPTIONS).data;
