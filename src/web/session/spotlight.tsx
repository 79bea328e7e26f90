import { type ReactNode, useEffect, useRef } from 'react';
import { Sought } from '../text/code.tsx';

const SETTLE_MS = 250;
/** A virtual list mounts the line again whenever it is scrolled past. */
let shownAt = '';

/** The first place where `text` stands in an element, though highlighting may have cut it into several nodes. */
function rangeOf(element: Element, text: string): Range | undefined {
  const start = element.textContent.indexOf(text);
  if (start < 0) return undefined;
  const range = new Range();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let passed = 0; walker.nextNode();) {
    const node = walker.currentNode as Text;
    if (passed <= start) range.setStart(node, Math.min(node.length, start - passed));
    range.setEnd(node, Math.min(node.length, start + text.length - passed));
    passed += node.length;
    if (passed >= start + text.length) break;
  }
  return range;
}

/** The line that a link has led to. `mark` is marked in it, as soon as the content that holds it has loaded. */
export function Spotlight({ mark, children }: { mark?: string; children: ReactNode }) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = frame.current;
    if (!element || !mark) return;

    let isShown = shownAt === location.href;
    shownAt = location.href;

    const reveal = () => {
      const { bottom = 0 } = rangeOf(element, mark)?.getBoundingClientRect() ?? {};
      if (bottom > innerHeight) element.closest('.scroller')?.scrollBy(0, bottom - innerHeight * 0.7);
    };
    const paint = () => {
      const range = rangeOf(element, mark);
      if (!range) return;
      CSS.highlights.set('sought', new Highlight(range));
      // Once, after the list has brought the line itself into view: the mark may lie far down a long output.
      if (!isShown) setTimeout(reveal, SETTLE_MS);
      isShown = true;
    };
    const changes = new MutationObserver(paint);
    changes.observe(element, { childList: true, subtree: true });
    paint();
    return () => {
      changes.disconnect();
      CSS.highlights.delete('sought');
    };
  }, [mark]);
  return (
    <div ref={frame} className="spotlight" aria-current="location">
      <Sought value={mark}>{children}</Sought>
    </div>
  );
}
