const FIELDS = 'sessionId matchField snippet toolName callId sequence at hook { eventName }';

/** Every result of a search through GraphQL. */
export const searchOn = async (hookline, query, filter, mode) =>
  (
    await hookline.graphql(
      `query ($query: String!, $filter: SearchFilter, $mode: SearchMode) {
        search(query: $query, filter: $filter, mode: $mode, limit: 1000) { ${FIELDS} } }`,
      { query, filter, mode },
    )
  ).search;
