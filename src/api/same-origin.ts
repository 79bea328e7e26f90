import { Problem } from '../model/problem.ts';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** A web page elsewhere can make a browser send requests here, by our address or by a name of its own that points here. */
export function refuseForeignSite(request: Request): void {
  const host = request.headers.get('host') ?? '';
  const origin = request.headers.get('origin');
  if (!LOOPBACK_HOST.test(host)) throw new Problem('forbidden', 'The Host header does not name this server.');
  if (origin !== null && origin !== `http://${host}`) {
    throw new Problem('forbidden', 'Requests from another Origin are refused.');
  }
}
