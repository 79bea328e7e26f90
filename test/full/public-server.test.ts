import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { openHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';
import { addUser, startLaptop } from '../support/team.ts';

test('a server that listens beyond loopback serves a laptop through a TLS proxy, under its public URL alone', async () => {
  await using server = openHookline();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(server.home, name));
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  await server.run([
    'openssl',
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    key,
    '-out',
    cert,
    ...subject,
  ]);
  // Only a server that listens on every address answers on this one.
  const backend = () => server.info().url.replace('127.0.0.1', '127.0.0.2');
  using proxy = Bun.serve({
    hostname: 'localhost',
    port: 0,
    idleTimeout: 0,
    tls: { key: Bun.file(key), cert: Bun.file(cert) },
    fetch: async (request) => {
      const { method, headers, url, signal } = request;
      const answer = fetch(backend() + new URL(url).pathname, { method, headers, signal, body: await request.bytes() });
      return answer.catch(() => new Response(null, { status: 502 }));
    },
  });
  const url = `https://localhost:${proxy.port}`;
  server.write('.hookline/config.toml', `[server]\nlisten = "0.0.0.0"\npublic_url = "${url}"`);
  await server.hookline('up');
  expect(JSON.parse(await server.hookline('status')).url).toBe(url);
  const ada = await addUser(server, 'ada');

  await using wary = await startLaptop();
  await expect(wary.connect(url, ada)).rejects.toThrow(/cannot be reached.*certificate/);
  await using laptop = await startLaptop({ env: { NODE_EXTRA_CA_CERTS: cert } });
  await laptop.post(laptop.call('ls'));
  await laptop.connect(url, ada);
  await until(async () => (await ada.graphql('{ sessions { id } }')).sessions.length === 1);

  const statusOf = async (path, headers) =>
    (await fetch(backend() + path, { headers: { ...ada.headers, ...headers } })).status;
  expect(await statusOf('/status', { host: new URL(url).host, origin: url })).toBe(200);
  expect(await statusOf('/status', { host: new URL(url).host, origin: 'https://example.com' })).toBe(403);
  expect(await statusOf('/status', { host: 'example.com' })).toBe(403);
  expect(await statusOf('/health', { host: 'replica-1.example.com' })).toBe(200);
  const owner = { authorization: `Bearer ${server.info().token}` };
  await expect(server.graphql('mutation { startImport { id } }', {}, owner)).rejects.toThrow(
    'Only the owner of this machine',
  );
});
