import { createContext, type ReactNode, use, useState } from 'react';
import { counted } from './format.ts';
import { Syntax } from './syntax.tsx';
import { visible } from './visible.ts';

/** Each click on "Show more" adds this much. */
const STEP = { lines: 2000, characters: 200_000 };
const CHARACTERS_PER_LINE = 200;
const CHARACTERS_AFTER_SOUGHT = 200;

/** Text that a search has led here. No fold hides it. */
export const Sought = createContext<string | undefined>(undefined);

/** Shows the start of a long text, and says how much is left. With no `lines` it shows all. */
export function Folded({
  text,
  lines,
  children,
}: {
  text: string;
  lines?: number;
  children: (shown: string) => ReactNode;
}) {
  const [steps, setSteps] = useState(0);
  const sought = use(Sought);
  if (lines === undefined) return children(text);
  const start = text.slice(0, lines * CHARACTERS_PER_LINE + steps * STEP.characters);
  const fold = start.split('\n', lines + steps * STEP.lines).join('\n').length;
  const soughtEnd =
    sought && text.includes(sought) ? text.indexOf(sought) + sought.length + CHARACTERS_AFTER_SOUGHT : 0;
  const shown = text.slice(0, Math.max(fold, soughtEnd));
  const rest = text.slice(shown.length).trimEnd();
  const linesLeft = rest.split('\n').length - 1;
  return (
    <>
      {children(shown)}
      {rest && (
        <button type="button" className="unfold" onClick={() => setSteps(steps + 1)}>
          Show {linesLeft > 0 ? counted(linesLeft, 'more line') : counted(rest.length, 'more character')}
        </button>
      )}
    </>
  );
}

export const Code = ({ text, language, lines }: { text: string; language?: string; lines?: number }) => (
  <div className="code">
    <Folded text={text} lines={lines}>
      {(shown) => (
        <pre>
          <Syntax text={visible(shown)} language={language} />
        </pre>
      )}
    </Folded>
  </div>
);
