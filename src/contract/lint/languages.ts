import { dirname, extname, join, resolve } from 'node:path';
import type { Parser } from '@lezer/common';
import { parser as javascript } from '@lezer/javascript';
import { parser as python } from '@lezer/python';

/** What differs between the languages that `trace-program.ts` walks. Their syntax trees are much alike. */
export interface Language {
  parser: Parser;
  /** `a.b` reads a field, and a block has variables of its own. */
  isJavaScript: boolean;
  /** The files that an import statement may name, the likeliest first. */
  importedFiles(statement: string, importer: string): string[];
}

const PYTHON: Language = {
  parser: python,
  isJavaScript: false,
  importedFiles(statement, importer) {
    const module = /^(?:from|import)\s+\.?([\w.]+)/.exec(statement)?.[1]?.replaceAll('.', '/');
    return module ? [`${module}.py`, `${module}/__init__.py`].map((file) => join(dirname(importer), file)) : [];
  },
};

const JAVASCRIPT: Language = {
  parser: javascript.configure({ dialect: 'ts' }),
  isJavaScript: true,
  importedFiles(statement, importer) {
    const specifier = /["'](\.\.?\/[^"']*)["']/.exec(statement)?.[1];
    if (!specifier) return [];
    const path = resolve(dirname(importer), specifier);
    return [path, path.replace(/js$/, 'ts'), ...['.ts', '.js', '/index.ts', '/index.js'].map((end) => path + end)];
  },
};

/** By the name of an interpreter. */
export function languageRunBy(program: string): Language | 'shell' | undefined {
  if (/^(python|pypy)[\d.]*$|^uv$/.test(program)) return PYTHON;
  if (/^(node|nodejs|bun|deno|tsx|ts-node|zx)$/.test(program)) return JAVASCRIPT;
  return /^(ba|z|da|k)?sh$/.test(program) ? 'shell' : undefined;
}

/** By the script's first line, else by its name. */
export function languageOfScript(file: string, text: string): Language | 'shell' | undefined {
  const shebang = /^#!.*/.exec(text)?.[0];
  if (shebang) return shebang.split(/[\s/]/).map(languageRunBy).find(Boolean);
  if (/^\.[cm]?[jt]s$/.test(extname(file))) return JAVASCRIPT;
  if (extname(file) === '.py') return PYTHON;
  return /^(\.(ba|z)?sh)?$/.test(extname(file)) ? 'shell' : undefined;
}
