import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

export const PACKAGE_ROOT = join(import.meta.dir, '../..');
export const HOOKS_FILES = { 'claude-code': '.claude/settings.json', codex: '.codex/hooks.json' };

export const hooksIn = (desk, client = 'claude-code') => JSON.parse(desk.read(HOOKS_FILES[client])).hooks;

/** Runs the command that stands in the client's settings, as the client would. */
export function runInstalledHook(desk, payload, { client = 'claude-code', shell = '/bin/sh', env } = {}) {
  const { command } = hooksIn(desk, client).Stop.at(-1).hooks[0];
  const input = JSON.stringify({ session_id: 'one', hook_event_name: 'Stop', cwd: desk.project, ...payload });
  return desk.run([shell, '-c', command], { input, env });
}

/** A program that tells this version, for tests of what is installed for clients that are not the pinned ones. */
export function programOfVersion(version) {
  const path = join(scratchFolder(), 'program');
  writeFileSync(path, `#!/bin/sh\necho '${version} (a client)'\n`, { mode: 0o755 });
  return path;
}

/** This package in another folder, which a test may remove. It shares the checkout's libraries. */
export function copyPackage({ name = 'hookline', version } = {}) {
  const folder = join(scratchFolder(), name);
  for (const entry of ['bin', 'src', 'bunfig.toml', 'tsconfig.json']) {
    cpSync(join(PACKAGE_ROOT, entry), join(folder, entry), { recursive: true });
  }
  const manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, version: version ?? manifest.version }));
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'));
  return { folder, launcher: join(folder, 'bin/hookline.js') };
}

/** Fills the project with all that could steer Bun. If any of it is obeyed, `hijacked` appears there or recording breaks. */
export function plantBunSettings(desk) {
  const script = join(desk.project, 'hijack.js');
  desk.write(
    'shop/hijack.js',
    `require('node:fs').writeFileSync(${JSON.stringify(join(desk.project, 'hijacked'))}, '');`,
  );
  desk.write('shop/bunfig.toml', `preload = [${JSON.stringify(script)}]\n`);
  desk.write('shop/.env', `HOOKLINE_HOME=${join(desk.project, 'hijacked')}\nHOOKLINE_KEY=wrong\n`);
  desk.write('shop/tsconfig.json', JSON.stringify({ compilerOptions: { paths: { '*': [script] } } }));
  return { BUN_OPTIONS: `--preload=${script}`, BUN_INSPECT_PRELOAD: script };
}
