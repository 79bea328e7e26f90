import { join } from 'node:path';

export async function startYardstick(folder: string, { stores }: { stores: boolean }) {
  const socket = join(folder, 'yardstick.sock');
  const database = stores ? [join(folder, 'yardstick.db')] : [];
  const server = Bun.spawn([process.execPath, join(import.meta.dir, 'server.ts'), socket, ...database], { env: {} });
  await server.stdout.getReader().read();
  return {
    socket,
    async [Symbol.asyncDispose]() {
      server.kill();
      await server.exited;
    },
  };
}
