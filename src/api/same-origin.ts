import { isLoopback } from '../model/loopback.ts';
import { Problem } from '../model/problem.ts';

/** A load balancer and Prometheus ask each replica by its own address. Neither answer holds anything of the record. */
const PROBES = new Set(['/health', '/metrics']);

/** A web page elsewhere can make a browser send requests here, by our address or by a name of its own that points here. */
export function refuseForeignSite(request: Request, publicUrl?: URL): void {
  const host = (request.headers.get('host') ?? '').toLowerCase();
  const origin = request.headers.get('origin');
  const isPublic = publicUrl && (host === publicUrl.host || PROBES.has(new URL(request.url).pathname));
  const isDirect = isLoopback(host.replace(/:\d+$/, ''));
  if (!isDirect && !isPublic) throw new Problem('forbidden', 'The Host header does not name this server.');
  if (origin !== null && origin !== publicUrl?.origin && !(isDirect && origin === `http://${host}`)) {
    throw new Problem('forbidden', 'Requests from another Origin are refused.');
  }
}
