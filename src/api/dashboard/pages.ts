import { join } from 'node:path';
import { Problem } from '../../model/problem.ts';
import type { App } from '../app.ts';
import { authenticate } from '../credentials.ts';
import type { Services } from '../services.ts';
import { lazyBundle } from './bundle.ts';
import { signInOf } from './sign-ins.ts';

const PAGES = ['/', '/sessions', '/sessions/*', '/search', '/usage', '/guard', '/diagnostics'];

/** The page shows text that agents and web pages wrote. Even as markup, it could run nothing and load nothing. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];
const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
  vary: 'accept-encoding',
};

/** The dashboard's static files. They hold no recorded data, and so need no credential. */
export function servePages(web: App, services: Services): void {
  const bundle = lazyBundle(services.home);

  async function send(request: Request, name: string, status = 200): Promise<Response> {
    const path = join(await bundle(), name);
    const file = Bun.file(path);
    if (!(await file.exists())) throw new Problem('not_found', 'The dashboard has no such file. Reload the page.');
    const takesGzip = request.headers.get('accept-encoding')?.includes('gzip');
    const headers = {
      ...HEADERS,
      ...(takesGzip && { 'content-encoding': 'gzip' }),
      'content-type': file.type,
      // Every other name holds a hash of its content.
      'cache-control': name === 'index.html' ? 'no-store' : 'max-age=31536000, immutable',
    };
    return new Response(takesGzip ? Bun.file(`${path}.gz`) : file, { status, headers });
  }

  web.on('GET', PAGES, ({ req }) => send(req.raw, 'index.html'));
  web.get('/assets/:name{[\\w-]+\\.\\w+}', ({ req }) => send(req.raw, req.param('name')));
  web.get('/playground', async ({ req }) => {
    // A navigation carries no page key. The cookie earns only the page, whose queries need the key.
    if (await signInOf(services.store, req.raw)) return send(req.raw, 'index.html');
    // A browser that is refused still gets the page, which then asks for a sign-in.
    const status = await authenticate(services, req.raw).then(
      () => 200,
      (error) => (req.header('accept')?.includes('text/html') ? 401 : Promise.reject(error)),
    );
    return send(req.raw, 'index.html', status);
  });
}
