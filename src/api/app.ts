import { Hono } from 'hono';
import { Problem } from '../model/problem.ts';
import { authenticate, type Caller, LOCAL_CALLER } from './credentials.ts';
import { servePages } from './dashboard/pages.ts';
import { serveSignIn } from './dashboard/sign-in-routes.ts';
import { failureResponse } from './failure.ts';
import type { GraphqlHandler } from './graphql/handler.ts';
import { receiveHook } from './hook-route.ts';
import { refuseForeignSite } from './same-origin.ts';
import type { Services } from './services.ts';

export type App = Hono<{ Variables: { caller: Caller } }>;

/** The routes of the Unix socket and of the web port. Heavy ones load on first use, so an idle daemon stays small. */
export function createApps(services: Services): { socket: App; web: App } {
  let graphql: Promise<GraphqlHandler> | undefined;
  const socket: App = new Hono();
  const web: App = new Hono();

  // Only this user can reach the socket, so there a hook needs no token and its command holds no secret.
  socket.post('/hook', ({ req }) => receiveHook(services, LOCAL_CALLER, req.raw, req.query('client')));
  web.use(({ req }, next) => {
    refuseForeignSite(req.raw);
    return next();
  });

  for (const app of [socket, web]) {
    app.get('/health', (context) => context.json({ ok: true }));

    serveSignIn(app, services);
    if (app === web) servePages(app, services);

    // Every route below needs a credential.
    app.use(async (context, next) => {
      context.set('caller', await authenticate(services, context.req.raw));
      await next();
    });
    if (app === web)
      app.post('/hook', ({ req, var: { caller } }) => receiveHook(services, caller, req.raw, req.query('client')));
    app.get('/status', async (context) => context.json(await services.status()));
    app.all('/mcp', async ({ req, var: { caller } }) =>
      (await import('./mcp/handler.ts')).serveMcp(services, caller, req.raw),
    );
    app.on(['GET', 'POST'], '/graphql', async ({ req, var: { caller } }) => {
      graphql ??= import('./graphql/handler.ts').then(({ createGraphqlHandler }) => createGraphqlHandler(services));
      return (await graphql)(req.raw, caller);
    });

    app.notFound(({ req }) =>
      failureResponse(services.home, new Problem('not_found', `There is no ${req.method} route at this path.`)),
    );
    app.onError((error) => failureResponse(services.home, error));
  }
  return { socket, web };
}
