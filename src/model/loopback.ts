import { Problem } from './problem.ts';

/** The origin of a team's server, as a person gave it. */
export function serverAt(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new Problem('invalid', "Give the server's address alone, such as https://hookline.example.com.");
  if (isPrivateRoute(url)) return url.origin;
  throw new Problem('invalid', 'Plain HTTP would show your token and your record to the network. Use https://.');
}
