import { useMemo } from 'react';
import { Folded } from './code.tsx';
import { readDiff } from './diff-lines.ts';
import { Syntax } from './syntax.tsx';
import { visible } from './visible.ts';

const SIGNS = { added: '+', removed: '−', kept: '', heading: '' };
/** Each line is highlighted alone, which is not worth the time in a long diff. */
const MAX_HIGHLIGHTED_LINES = 400;

/** `file` gives the language. Without it, the diff names its own file. */
export function Diff({ text, file, lines: folded }: { text: string; file?: string; lines?: number }) {
  const { path, lines } = useMemo(() => readDiff(visible(text)), [text]);
  const extension = (path ?? file ?? lines[0]?.text)?.split('.').at(-1);
  return (
    <div className="code diff">
      {path && !file && <div className="diff-file mono">{path}</div>}
      <Folded text={lines.map((line) => line.text).join('\n')} lines={folded}>
        {(shown) => (
          <pre>
            {shown.split('\n').map((line, index) => {
              const kind = lines[index]?.kind ?? 'kept';
              const isHighlighted = kind !== 'heading' && index < MAX_HIGHLIGHTED_LINES;
              return (
                <span key={index} className={`diff-line ${kind}`}>
                  <span className="diff-sign">{SIGNS[kind]}</span>
                  <span>
                    <Syntax text={line} language={isHighlighted ? extension : undefined} />
                  </span>
                </span>
              );
            })}
          </pre>
        )}
      </Folded>
    </div>
  );
}

export function DiffSize({ text }: { text: string }) {
  const { added, removed } = useMemo(() => Object.groupBy(readDiff(text).lines, (line) => line.kind), [text]);
  return (
    <span className="diff-size">
      <span className="text-good">+{added?.length ?? 0}</span> <span className="text-bad">−{removed?.length ?? 0}</span>
    </span>
  );
}
