import { existsSync } from 'node:fs';
import { join } from 'node:path';

const packages = join(import.meta.dir, '../../clients/node_modules');
const platform = `${process.platform}-${process.arch}`;
const processor = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
const target = `${processor}-${process.platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl'}`;

/** The native programs by their command names. With no launcher in between, a process's pid is the client's. */
export function pinnedClients() {
  const programs = {
    claude: join(packages, `@anthropic-ai/claude-code-${platform}/claude`),
    codex: join(packages, `@openai/codex-${platform}/vendor/${target}/bin/codex`),
  };
  const missing = Object.values(programs).find((program) => !existsSync(program));
  if (missing) throw new Error(`${missing} is missing. Run \`npm run test:clients\` to install the pinned clients.`);
  return programs;
}
