import { deleteCookie, setCookie } from 'hono/cookie';
import { asText } from '../../model/json.ts';
import { parseObject } from '../../model/parse-object.ts';
import { Problem } from '../../model/problem.ts';
import type { App } from '../app.ts';
import { authenticate, bearerIn, callerOfToken } from '../credentials.ts';
import type { Services } from '../services.ts';
import {
  cookieNameFor,
  endSecret,
  issueSecret,
  LIFETIME_SECONDS,
  PAGE_KEY_HEADER,
  pageKeyIn,
  signInOf,
  spendLink,
} from './sign-ins.ts';

/** Anyone may post here, so little is read. */
const MAX_SIGN_IN_BYTES = 4096;

async function tokenIn({ store }: Services, request: Request): Promise<string> {
  if (!(Number(request.headers.get('content-length') ?? Infinity) <= MAX_SIGN_IN_BYTES)) {
    throw new Problem('too_large', `A sign-in must state its length, of at most ${MAX_SIGN_IN_BYTES} bytes.`);
  }
  const body = parseObject(await request.text(), 'The body');
  const [link, token] = [asText(body.link), asText(body.token)];
  if (token) return token.trim();
  if (!link) throw new Problem('invalid', 'Send a `token`, or the secret of a sign-in link as `link`.');
  const linked = await spendLink(store, link);
  if (linked) return linked;
  throw new Problem('unauthenticated', 'This link has been used or has expired. `hookline open` makes a new one.');
}

/** Each of these checks its own credential. */
export function serveSignIn(app: App, services: Services): void {
  const { store } = services;

  app.post('/sign-in/link', async (context) => {
    const { viewer } = await authenticate(services, context.req.raw);
    const token = bearerIn(context.req.raw);
    if (!token) throw new Problem('forbidden', 'A sign-in link is made with a token, not with a cookie.');
    const { url, webProblem } = await services.status();
    if (!url) throw new Problem('unavailable', webProblem ?? 'The daemon has no web port.');
    const secret = await issueSecret(store, 'link', { owner: viewer.owner, token });
    return context.json({ link: `${url}/#sign-in=${secret}` });
  });

  app.post('/sign-in', async (context) => {
    const request = context.req.raw;
    const pageKey = pageKeyIn(request);
    if (!pageKey)
      throw new Problem('invalid', `A sign-in needs 32 to 128 random letters and digits in ${PAGE_KEY_HEADER}.`);
    const token = await tokenIn(services, request);
    const { viewer, agent } = await callerOfToken(services, token);
    if (agent) throw new Problem('forbidden', "That is an agent's token. The dashboard needs a person's.");
    const secret = await issueSecret(store, 'cookie', { owner: viewer.owner, token, pageKey });
    setCookie(context, cookieNameFor(request), secret, {
      httpOnly: true,
      sameSite: 'Strict',
      secure: request.headers.get('origin')?.startsWith('https:'),
      maxAge: LIFETIME_SECONDS.cookie,
    });
    return context.body(null, 204);
  });

  app.post('/sign-out', async (context) => {
    const signIn = await signInOf(store, context.req.raw);
    if (!signIn?.token) throw new Problem('unauthenticated', 'This browser is not signed in.');
    await endSecret(store, 'cookie', signIn.secret);
    deleteCookie(context, cookieNameFor(context.req.raw));
    return context.body(null, 204);
  });
}
