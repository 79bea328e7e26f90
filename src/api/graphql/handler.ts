import { GraphQLError, parse } from 'graphql';
import { createYoga, type Plugin } from 'graphql-yoga';
import { parseObject } from '../../model/parse-object.ts';
import { Problem } from '../../model/problem.ts';
import { bodyText } from '../body.ts';
import type { Caller } from '../credentials.ts';
import { describeFailure } from '../failure.ts';
import type { Services } from '../services.ts';
import { buildSchema } from './build-schema.ts';
import { createContext } from './context.ts';
import { limitRows, MAX_QUERY_TOKENS } from './limits.ts';
import { validateQuery } from './validate-query.ts';

export type GraphqlHandler = (request: Request, caller: Caller) => Promise<Response>;

const limits: Plugin = {
  onRequestParse({ request, setRequestParser }) {
    if (request.method !== 'POST') return;
    setRequestParser(async () => {
      // A form can be posted from any page, and JSON cannot.
      if (!/^application\/(graphql\+)?json/.test(request.headers.get('content-type') ?? '')) {
        throw new Problem('invalid', 'Send the operation as JSON, with `Content-Type: application/json`.');
      }
      return parseObject(await bodyText(request), 'The body');
    });
  },
  onParse: ({ setParseFn }) => setParseFn((source) => parse(source, { maxTokens: MAX_QUERY_TOKENS })),
  onValidate: ({ setValidationFn }) => setValidationFn(validateQuery),
  // A request that cannot be run at all is a 400, whatever it accepts.
  onExecutionResult({ result }) {
    if (!result || 'data' in result || !('errors' in result)) return;
    for (const { extensions } of result.errors ?? [])
      extensions.http = { status: 400, ...extensions.http, spec: false };
  },
};

export async function createGraphqlHandler(services: Services): Promise<GraphqlHandler> {
  function maskError(error: unknown): Error {
    let cause = error;
    while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
    if (cause instanceof GraphQLError) return error as GraphQLError;
    const { status, code, message } = describeFailure(services.home, cause);
    const { nodes, path } = error instanceof GraphQLError ? error : { nodes: undefined, path: undefined };
    // A missing session or a damaged block spoils one field. The rest of the answer stands, with a 200.
    const spoilsAll = path === undefined || code === 'invalid' || code === 'too_large' || !(cause instanceof Problem);
    return new GraphQLError(message, { nodes, path, extensions: { code, ...(spoilsAll && { http: { status } }) } });
  }

  const yoga = createYoga<{ caller: Caller }>({
    schema: limitRows(await buildSchema()),
    async context({ caller, request }) {
      await services.upToDate();
      return createContext(services, caller, request);
    },
    plugins: [limits],
    maskedErrors: { maskError },
    cors: false,
    graphiql: false,
    landingPage: false,
    multipart: false,
    logging: false,
    maxRequestBodySize: false,
  });
  return async (request, caller) => yoga.fetch(request, { caller });
}
