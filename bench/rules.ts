import { mkdirSync, writeFileSync } from 'node:fs';
import type { Sandbox } from './sandbox.ts';

const RULES = 100;

/** Loads the guard with rules that match none of the generated calls, so that each is tried on every call. */
export function writeRules({ paths }: Sandbox): void {
  const rules = Array.from({ length: RULES }, (_, index) => {
    const match =
      index % 2
        ? `path = "**/secret${index}/**"`
        : `command = "${index % 4 ? 'git' : 'npm'} danger${index}"\nflags = ["--force", "-f"]`;
    return `[[rule]]\nname = "rule ${index}"\naction = "deny"\n${match}\n`;
  });
  mkdirSync(paths.root, { recursive: true, mode: 0o700 });
  writeFileSync(paths.rules, rules.join('\n'));
}
