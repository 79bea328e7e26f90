#!/usr/bin/env node
// Starts the Bun that npm installed beside this package. CommonJS, because Node starts it sooner than a module.
const { spawn } = require('node:child_process');
const { dirname, join } = require('node:path');

const root = dirname(__dirname);
const bunPackage = `@oven/bun-${process.platform}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;

function findBun() {
  try {
    return require.resolve(`${bunPackage}/bin/bun`);
  } catch {
    console.error(
      `hookline: ${bunPackage} is not installed. Hookline runs on Linux (glibc) and macOS, on x64 and arm64.\n` +
        'On one of those, install it again without --omit=optional.',
    );
    process.exit(1);
  }
}

const args = process.argv.slice(2);
const isolation = ['--no-env-file', '--no-install', `--config=${join(root, 'bunfig.toml')}`];
// `--bun` hands the rest to Bun itself, for this package's own npm scripts.
const bunArgs = args[0] === '--bun' ? args.slice(1) : [...isolation, join(root, 'src/cli/main.ts'), ...args];
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('BUN_')));

// Bun reads settings from the folder it starts in, so it starts in ours and the CLI changes back.
const child = spawn(findBun(), bunArgs, {
  cwd: root,
  env: { ...env, HOOKLINE_CWD: process.cwd(), DO_NOT_TRACK: '1' },
  stdio: 'inherit',
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]));
