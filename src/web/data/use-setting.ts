import useSWRImmutable from 'swr/immutable';
import { graphql } from './graphql.ts';
import { read } from './use-query.ts';

const SETTING = graphql('query Setting { isDemo isLocal clients { name title } }');
const RETRY_MS = 1000;

/** What kind of server this is. It is asked once. */
export const useSetting = () =>
  useSWRImmutable('setting', () => read(SETTING, {}), { errorRetryInterval: RETRY_MS }).data;
