import { describe, expect, test } from 'bun:test';
import { generateKeyPairSync } from 'node:crypto';
import * as fc from 'fast-check';
import { CREDENTIAL_RULES } from './redaction/credential-rules.ts';
import { NAMED_RULE } from './redaction/named-rule.ts';
import { PRIVATE_KEY_RULE } from './redaction/private-key-rule.ts';
import { TOKEN_RULES } from './redaction/token-rules.ts';
import { createRedactor } from './redactor.ts';

const redactor = createRedactor([]);
const SEEDED = { seed: 20270102, numRuns: 1500 };

// Made-up secrets are put together here, so that no scanner finds one in this file.
const random = (length) => 'q7Zr2LmX9vKd4TbW8nYc'.repeat(10).slice(0, length);
const hex = (length) => '9f3a7c1e5b'.repeat(10).slice(0, length);
const TOKENS = [
  ['anthropic', 'sk-ant-', `api03-${random(80)}`],
  ['openai', 'sk-', random(48)],
  ['openai', 'sk-proj-', random(90)],
  ['github', 'ghp_', random(36)],
  ['github', 'github_pat_', random(82)],
  ['hookline', 'hookline_', random(43)],
  ['gitlab', 'glpat-', random(20)],
  ['aws', 'AKIA', random(16).toUpperCase()],
  ['google', 'AIza', random(35)],
  ['slack', 'xoxb-', `1234567890-${random(24)}`],
  ['slack', 'hooks.slack.com/', `services/T0123/B0123/${random(24)}`],
  ['stripe', 'sk_live_', random(24)],
  ['npm', 'npm_', random(36)],
  ['huggingface', 'hf_', random(34)],
  ['sendgrid', 'SG.', `${random(22)}.${random(43)}`],
  ['digitalocean', 'dop_v1_', hex(64)],
  ['jwt', 'eyJ', `${random(20)}.eyJ${random(40)}.${random(43)}`],
  ['telegram', '1234567890:', `AA${random(33)}`],
].map(([label, prefix, rest]) => ({ label, token: prefix + rest }));
const githubToken = TOKENS[3].token;

/** Each text must give the same result alone, as a JSON string, and in JSON within a JSON string. */
function expectRedacted(text, expected) {
  const wrap = (value) => JSON.stringify({ stdout: value, n: 1 });
  expect(redactor.text(text)).toBe(expected);
  expect(redactor.json(wrap(text))).toBe(wrap(expected));
  expect(redactor.json(wrap(wrap(text)))).toBe(wrap(wrap(expected)));
  expect(redactor.text(expected)).toBe(expected);
}

describe('text', () => {
  test.each(TOKENS)('a $label token goes, wherever it starts', ({ label, token }) => {
    for (const before of ['', 'line\n', 'x=', '\u001b[32m', 'line\\n', '?q=a%20', '密钥']) {
      expectRedacted(`${before}${token} rest`, `${before}[REDACTED:${label}] rest`);
    }
  });

  test.each([
    ['export DB_PASSWORD=§ && run', 'hunter'],
    ['DB_PASS="§"', 'p@ss w0rd!'],
    ['PGPASSWORD=§ psql', 'abc.def'],
    ['API_TOKEN=§\r\n', 'plainletters'],
    ['aws_secret_access_key = §', `${random(20)}/${random(19)}`],
    ['SECRET_KEY_BASE=§', hex(100) + hex(100) + hex(100)],
    ['STRIPE_KEY=§', random(24)],
    ['db:\n  password: §\n  host: x', 'letmein'],
    ['password: §', 'hunter2'],
    ["const apiKey: string = '§';", random(16)],
    ['os.environ["AUTH_TOKEN"] = "§"', random(16)],
    ["'client_secret' => '§',", random(16)],
    ['log: {\\"password\\":\\"§\\"} end', 'hunter2'],
    ['login --password § --verbose', 'hunter'],
    ['deploy --token=§', 'abcdefgh'],
    ['https://x.test/?access_token=§&page=2', random(16)],
    ['Server=db;Password=§;Database=x', 'S3cret!'],
    ['<password>§</password>', 'hunter2'],
    ['- name: DB_PASSWORD\n  value: §', 'hunter2'],
    ['//registry.test/:_authToken=§', random(30)],
    ['curl -H "Authorization: Bearer §" x', 'opaquevalue'],
    ['Authorization: Basic §', 'dXNlcjpwYXNz'],
    ['X-Api-Key: §', random(16)],
    ['My API key is §. Use it.', random(24)],
    ['the password is "§", thanks', 'hunter2'],
    ['aws configure set aws_secret_access_key §', random(40)],
    ['DB_PASSWORD=§', '{xK9(pq'],
    ['JWT_SECRET="§"', 'three plain words'],
    ['password: §\n', 'MyDogRex'],
    ['https://x.test/?key=§', random(24)],
    ['> Cookie: §\n> Host: x', 'sid=abc123; theme=dark'],
  ])('the named value in %j goes', (template, secret) => {
    expectRedacted(template.replace('§', secret), template.replace('§', '[REDACTED:secret]'));
  });

  test.each([
    ['postgres://app:§@db.test:5432/x', 'p@ss:word'],
    ['redis://:§@cache', 'hunter2'],
    ['https://§@git.test/x.git', hex(40)],
    ['curl -s -u admin:§ https://x.test', 'hunter2'],
    ['mysql -h db -u root -p§ shop', 'hunter2'],
    ["sshpass -p '§' ssh x", 'two words'],
    ['machine x.test\n  login me\n  password §', 'hunter'],
    ['https://b.test/o?X-Amz-Signature=§&x=1', hex(64)],
  ])('the credential in %j goes', (template, secret) => {
    expectRedacted(template.replace('§', secret), template.replace('§', '[REDACTED:credential]'));
  });

  test.each([
    'msg_01XFDUDYJgAACzvnptvVoYEL toolu_01A09q90qw90lq917835lq9 550e8400-e29b-41d4-a716-446655440000',
    `commit ${hex(40)}`,
    'const token = await getToken(); password = hashedPassword; secret = config.auth.secret',
    'function login(password: string, apiKey: string | undefined) {}',
    'the password is incorrect; private_key: ed25519.Ed25519PrivateKey, PASSWORD=os.getenv(name)',
    'connect(password=password, token=token)',
    'API_KEY=$API_KEY TOKEN="$(cat f)" PASSWORD=<your password> SECRET=',
    'if (password === other || token == null) return',
    'password: "Enter your password"',
    'max_tokens: 4096, input_tokens=123456789012, author: "Q7Zr2LmX9vKd4TbW"',
    `TOKEN_FILE=/run/secrets/token PWD=/home/dev/app SECRET_ID=${hex(32)}`,
    'task-management-and-scheduling-overview risk-assessmentframeworkdocumentation',
    'http://localhost:3000/@vite/client git@host.test:a/b.git docker run -u 1000:1000 x',
    '--- PASS: TestRun_IntegrationSyncOverSSHShimV2 (0.01s)',
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return',
  ])('%j stays', (text) => expectRedacted(text, text));
});

describe('private keys', () => {
  const pemOf = (type, options) =>
    generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const pem = pemOf('rsa', { modulusLength: 1024 });
  const lines = pem.trim().split('\n');
  const leaked = (text) => lines.slice(1, -1).filter((line) => line.length > 8 && text.includes(line.slice(1, -1)));

  test('only the body goes', () => {
    for (const key of [pem, pemOf('ed25519'), pemOf('ec', { namedCurve: 'P-256' })]) {
      expectRedacted(`${key}after`, `${lines[0]}\n[REDACTED:private-key]\n${lines.at(-1)}\nafter`);
    }
  });

  test.each([
    ['with line numbers', lines.map((line, index) => `    ${index + 1}→${line}`).join('\n')],
    ['in a diff with CRLF', lines.map((line) => `+${line}`).join('\r\n')],
    ['with escaped line ends', `KEY="${lines.join('\\n')}"`],
    ['cut short', lines.slice(0, 5).join('\n')],
    ['as the lines of a patch', lines.map((line) => `+${line}`)],
  ])('a key %s goes', (_, value) => {
    const redacted = redactor.json(JSON.stringify({ value, after: 'kept' }));
    expect(leaked(redacted)).toEqual([]);
    expect(JSON.parse(redacted).after).toBe('kept');
  });
});

describe('json', () => {
  test.each([
    ['{"Cookie":{"a":"b"},"x":1}', '{"Cookie":{"a":"§"},"x":1}'],
    [
      '{ "password" : "a \\"b\\"", "n": 12345678901234567890.0, "s": "\\u00e9" }',
      '{ "password" : "§", "n": 12345678901234567890.0, "s": "\\u00e9" }',
    ],
    ['{"pa\\u0073sword":"hunter"}', '{"pa\\u0073sword":"§"}'],
    ['{"secrets":[{"name":"DB_PASSWORD","value":"hunter"}]}', '{"secrets":[{"name":"DB_PASSWORD","value":"§"}]}'],
    ['{"set-cookie":["a=1","b=2"],"x":"y"}', '{"set-cookie":["§","§"],"x":"y"}'],
    ['{"name":"DB_PASSWORD","value":"hunter"}', '{"name":"DB_PASSWORD","value":"§"}'],
    ['{"credentials":{"user":"me","secret":"abcdefg"}}', '{"credentials":{"user":"me","secret":"§"}}'],
    [
      '{"password":null,"token":"identifier","apiKeySource":"none"}',
      '{"password":null,"token":"identifier","apiKeySource":"none"}',
    ],
  ])('%s', (json, expected) => {
    expect(redactor.json(json)).toBe(expected.replaceAll('§', '[REDACTED:secret]'));
  });

  test('escapes hide nothing', () => {
    expect(redactor.json(`["\\u0067${githubToken.slice(1)}"]`)).toBe('["[REDACTED:github]"]');
    expect(redactor.json('["ftp:\\/\\/me:hunter2@x"]')).toBe('["ftp://me:[REDACTED:credential]@x"]');
  });

  test("the user's patterns see decoded text, and spare markers and linking ids", () => {
    const custom = createRedactor(['^ACME-\\d+', '\\d{9}', 'RED']);
    const session_id = '550e8400-e29b-41d4-a716-446655440000';
    const redacted = custom.json(
      JSON.stringify({ session_id, n: 123456789, text: `a\nACME-7 123456789 ${githubToken}` }),
    );
    const text = 'a\n[REDACTED:custom] [REDACTED:custom] [REDACTED:github]';
    expect(JSON.parse(redacted)).toEqual({ session_id, n: 123456789, text });
    expect(custom.json(redacted)).toBe(redacted);
  });
});

describe('properties', () => {
  const fragment = fc.constantFrom(
    ...[
      'password',
      'API_KEY',
      'token',
      'Cookie',
      'Authorization',
      'Bearer ',
      '--secret',
      'value',
      'x://a',
      '@h',
      ' -u ',
    ],
    ...[
      '=',
      ': ',
      ':',
      '"',
      "'",
      '\\',
      '\n',
      '\t',
      ' ',
      ',',
      ';',
      '{',
      '}',
      '[',
      ']',
      '>',
      '</',
      'é',
      'hunter2',
      'a=b',
    ],
    random(24),
    githubToken,
  );
  const tricky = fc.array(fragment, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const shapeOf = (value) =>
    typeof value === 'string' ? '' : value && typeof value === 'object' ? Object.values(value).map(shapeOf) : value;

  test('the scan of escaped JSON finds all that decoded text shows, and a second pass finds nothing', () => {
    fc.assert(
      fc.property(tricky, (text) => {
        const redacted = redactor.text(text);
        expect(JSON.parse(redactor.json(JSON.stringify([text])))).toEqual([redacted]);
        expect(redactor.text(redacted)).toBe(redacted);
      }),
      { ...SEEDED, numRuns: 20_000 },
    );
  });

  test('any document keeps its shape and loses a planted token', () => {
    const key = fc.constantFrom('password', 'cookie', 'token', 'name', 'value', 'a"\\');
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, tricky, fc.integer(), fc.array(tie('value')), fc.dictionary(key, tie('value'))),
    }));
    fc.assert(
      fc.property(value, fc.constantFrom(...TOKENS), fc.nat(2), (before, { token }, indent) => {
        const document = { before, planted: `line\n${token}` };
        const redacted = redactor.json(JSON.stringify(document, null, indent));
        expect(JSON.parse(redacted).planted).not.toContain(token);
        expect(shapeOf(JSON.parse(redacted))).toEqual(shapeOf(document));
        expect(redactor.json(redacted)).toBe(redacted);
      }),
      SEEDED,
    );
  });

  test('JSON with no secret comes back as it was', () => {
    fc.assert(
      fc.property(fc.json({ stringUnit: 'binary' }), (json) => redactor.json(json) === json),
      SEEDED,
    );
  });

  // A rule that is quadratic needs minutes for one of these, and so runs into the test's time limit.
  test('each keyword, repeated, is read to the end', () => {
    const keywords = [...TOKEN_RULES, ...CREDENTIAL_RULES, NAMED_RULE, PRIVATE_KEY_RULE].flatMap(
      (rule) => rule.keywords,
    );
    for (const unit of [
      ...keywords,
      '.eyJ',
      '-eyJ',
      'password=',
      'token="',
      'Cookie: a',
      '://a:',
      '\\',
      '-----BEGIN PRIVATE KEY-----',
    ]) {
      const hostile = JSON.stringify([`${unit.repeat(200_000 / unit.length)}\n${githubToken}`]);
      expect(redactor.json(hostile).includes(githubToken)).toBe(false);
    }
  });
});
