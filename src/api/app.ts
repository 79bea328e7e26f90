import { Hono } from 'hono';
import { sql } from 'kysely';
import { Problem } from '../model/problem.ts';
import { LOCAL_OWNER } from '../store/store.ts';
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
export function createApps(services: Services): { hooks: App; socket: App; web: App } {
  let graphql: Promise<GraphqlHandler> | undefined;
  let metrics: Promise<(caller: Caller) => Promise<Response>> | undefined;
  const { public_url } = services.config().server;
  const publicUrl = public_url ? new URL(public_url) : undefined;
  const hooks: App = new Hono();
  const socket: App = new Hono();
  const web: App = new Hono();

  // Only this user can reach the socket, so there a hook needs no token and its command holds no secret.
  // It is an app of its own, since a route that no middleware matches is called directly.
  hooks.post('/hook', ({ req }) => receiveHook(services, LOCAL_CALLER, req.raw, req.query('client')));
  hooks.onError((error) => failureResponse(services.home, error));
  web.use(({ req }, next) => {
    refuseForeignSite(req.raw, publicUrl);
    return next();
  });

  for (const app of [socket, web]) {
    app.get('/health', async (context) => {
      // A replica without its database can serve nothing, and its load balancer should know.
      if (app === web && services.store.shared) await sql`select 1`.execute(services.store.db);
      return context.json({ ok: true });
    });

    serveSignIn(app, services);
    if (app === web) servePages(app, services);

    // Every route below needs a credential.
    app.use(async (context, next) => {
      const caller = await authenticate(services, context.req.raw);
      // Behind a proxy, a request from anywhere arrives on loopback. Only the socket proves where it comes from.
      const isLocal =
        app === socket ? caller.viewer.owner === LOCAL_OWNER && !caller.agent : caller.isLocal && !publicUrl;
      context.set('caller', { ...caller, isLocal });
      await next();
    });
    if (app === web)
      app.post('/hook', ({ req, var: { caller } }) => receiveHook(services, caller, req.raw, req.query('client')));
    app.get('/status', async (context) => context.json(await services.status()));
    app.all('/mcp', async ({ req, var: { caller } }) =>
      (await import('./mcp/handler.ts')).serveMcp(services, caller, req.raw),
    );
    app.post('/team/:path', async ({ req, var: { caller } }) =>
      (await import('./team-route.ts')).answerLaptop(services, caller, req.param('path'), req.raw),
    );
    app.get('/metrics', async ({ var: { caller } }) => {
      metrics ??= import('./metrics.ts').then(({ createMetrics }) => createMetrics(services));
      return (await metrics)(caller);
    });
    app.on(['GET', 'POST'], '/graphql', async ({ req, var: { caller } }) => {
      graphql ??= import('./graphql/handler.ts').then(({ createGraphqlHandler }) => createGraphqlHandler(services));
      return (await graphql)(req.raw, caller);
    });

    app.notFound(({ req }) =>
      failureResponse(services.home, new Problem('not_found', `There is no ${req.method} route at this path.`)),
    );
    app.onError((error) => failureResponse(services.home, error));
  }
  return { hooks, socket, web };
}
