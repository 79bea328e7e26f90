import { Problem } from './problem.ts';

/** `host` is a name or an address, without a port. */
export const isLoopback = (host: string): boolean => /^(127(\.\d{1,3}){3}|localhost|::1|\[::1\])$/i.test(host);

/** Whether tokens and records sent to this URL are safe on their way. */
export const isPrivateRoute = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname));

/** The origin of a team's server, as a person gave it. */
export function serverAt(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new Problem('invalid', "Give the server's address alone, such as https://hookline.example.com.");
  if (isPrivateRoute(url)) return url.origin;
  throw new Problem('invalid', 'Plain HTTP would show your token and your record to the network. Use https://.');
}
