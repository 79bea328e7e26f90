import { diffArrays } from 'diff';

export interface DiffLine {
  kind: 'added' | 'removed' | 'kept' | 'heading';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'kept', '': 'kept' };
const FILE_HEADER = /^--- .*\n\+\+\+ (.*)\n(?:@@\n)?/;
const PATCH_FRAME = /^\*\*\* (Begin|End) Patch$\n?/gm;
const PATCH_HEADING = /^\*\*\* (.*)(?:\n@@$)?/gm;
/** Where more lines than this differ, the old and the new are shown whole. */
const MAX_EDITS = 300;

/** An edit quotes the lines around its change on both sides. Those are shown once, as kept. */
function compared(removed: string[], added: string[]): DiffLine[] {
  const changes = (removed.length > 0 &&
    added.length > 0 &&
    diffArrays(removed, added, { maxEditLength: MAX_EDITS })) || [
    { value: removed, added: false, removed: true },
    { value: added, added: true, removed: false },
  ];
  return changes.flatMap((change) =>
    change.value.map((text) => ({ kind: change.added ? 'added' : change.removed ? 'removed' : 'kept', text })),
  );
}

/** Reads lines that start with `+`, `-` or a space. Any other is a heading. `path` is from a `+++` header. */
export function readDiff(diff: string): { path?: string; lines: DiffLine[] } {
  const [header = '', path] = FILE_HEADER.exec(diff) ?? [];
  const groups: DiffLine[][] = [];
  let [removed, added]: [string[], string[]] = [[], []];

  function endChange(): void {
    groups.push(compared(removed, added));
    [removed, added] = [[], []];
  }

  for (const line of diff
    .slice(header.length)
    .replace(PATCH_FRAME, '')
    .replace(PATCH_HEADING, '$1')
    .replace(/\n$/, '')
    .split('\n')) {
    const kind = KINDS[line.slice(0, 1)];
    if (kind !== 'added' && (kind !== 'removed' || added.length > 0)) endChange();
    if (kind === 'added') added.push(line.slice(1));
    else if (kind === 'removed') removed.push(line.slice(1));
    else groups.push([kind ? { kind, text: line.slice(1) } : { kind: 'heading', text: line }]);
  }
  endChange();
  return { path, lines: groups.flat() };
}
