import { endOfMatch, matchAt, type Rule } from './rule.ts';
import { isStandIn, looksRandom } from './secret-values.ts';

interface Credential {
  keywords: string[];
  /** What the escaped form has at least. */
  outline: RegExp;
  /** It ends with the secret, which is its last group that matched. */
  format: RegExp;
  accepts?: (value: string) => boolean;
}

const credential = ({ keywords, outline, format, accepts }: Credential): Rule => ({
  label: 'credential',
  keywords,
  suspects: (serialised, at) => endOfMatch(outline, serialised, at) >= 0,
  find(text, at) {
    const match = matchAt(format, text, at);
    const value = match?.findLast((group) => group !== undefined);
    if (!match || !value || isStandIn(value) || accepts?.(value) === false) return;
    const end = at + match[0].length;
    return { start: end - value.length, end };
  },
});

/** Secrets that are known by where they stand: in a URL, after a scheme, or among a program's arguments. */
export const CREDENTIAL_RULES: Rule[] = [
  credential({
    keywords: ['://'],
    outline: /:\/\/[^\s/]{1,700}@/y,
    format: /:\/\/[^\s/:"'`\\[]{0,128}:([^\s/"`\\]{1,512})(?=@[\w[$-])/y,
  }),
  credential({
    keywords: ['://'],
    outline: /:\/\/[\w-]{20,256}@/y,
    format: /:\/\/([\w-]{20,256})(?=@)/y,
    accepts: looksRandom,
  }),
  credential({
    keywords: ['bearer '],
    outline: /bearer [\w.~+/-]{12}/iy,
    format: /bearer ([\w.~+/-]{12,}=*)/iy,
    accepts: looksRandom,
  }),
  credential({
    keywords: ['sig=', 'signature='],
    outline: /sig(?:nature)?=[\w%+/-]{32}/iy,
    format: /sig(?:nature)?=([\w%+/-]{32,}=*)/iy,
  }),
  credential({
    keywords: [' -u ', ' --user', ' --proxy-user'],
    outline: / -[a-z-]{1,12}[ =][^\s:]{0,130}:/y,
    format:
      / (?:-u|--user|--proxy-user)[ =](?:"[\w.@$-]{0,128}:([^"\n]{1,256})(?=")|'[\w.@$-]{0,128}:([^'\n]{1,256})(?=')|[\w.@$-]{1,128}:([^\s"'`\\]{1,256}))/y,
    // `docker run -u 1000:1000` and `git push -u origin:main` name no password.
    accepts: (value) => !/^(?:\d{1,5}|root|main|nobody|nogroup|node|www-data|\/\/.*)$/.test(value),
  }),
  credential({
    keywords: ['mysql', 'mariadb'],
    outline: /m[a-z]{4,12} /y,
    format: /m[a-z]{4,12}(?: [^\s|;&]{1,80}){0,10}? -p(?:["']([^"'\n]{1,256})|([^\s"'`\\]{3,256}))/y,
  }),
  credential({
    keywords: ['sshpass '],
    outline: /sshpass -p/y,
    format: /sshpass -p ?(?:["']([^"'\n]{1,256})|([^\s"'`\\]{1,256}))/y,
  }),
  credential({
    keywords: ['machine '],
    outline: /machine [\w.-]{1,128}[\s\\nrt]{0,60}login /y,
    format: /machine [\w.-]{1,128}\s{1,20}login \S{1,128}\s{1,20}password ([^\s"'`\\]{1,256})/y,
  }),
];
