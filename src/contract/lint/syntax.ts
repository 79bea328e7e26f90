import type { SyntaxNode } from '@lezer/common';

/** Comments, types and punctuation, which say nothing about values. */
const SILENT = /^(\W+|\w*Comment|Hashbang|TypeAnnotation|TypeDef|TypeArgList|Optional|Interpolation(Start|End))$/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function allChildren(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export const childrenOf = (node: SyntaxNode): SyntaxNode[] =>
  allChildren(node).filter(({ name }) => !SILENT.test(name));

/** Keywords are the nodes whose names start in lower case. */
export const operandsOf = (node: SyntaxNode): SyntaxNode[] =>
  childrenOf(node).filter(({ name }) => /^[A-Z]/.test(name));

/** The parts between the commas of a list in brackets. */
export function commaSeparated(node: SyntaxNode): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const child of allChildren(node)) {
    if (child.name === ',') groups.push([]);
    else if (!SILENT.test(child.name) || /^\*+$/.test(child.name)) groups.at(-1)?.push(child);
  }
  return groups.filter((group) => group.length > 0);
}

/** The text of a string literal. */
export const unquoted = (code: string): string =>
  code
    .replace(/^[a-z]*("""|'''|["'`])([\s\S]*)\1$/i, '$2')
    .replaceAll(/\\(.)/g, (_, character: string) => ESCAPES[character] ?? character);
