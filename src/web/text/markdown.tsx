import Marked, { type CustomReactRenderer, type ReactRenderer } from 'marked-react';
import { memo } from 'react';
import { Code, Folded } from './code.tsx';

const MAX_CHARACTERS = 30_000;
const MAX_MARKS_PER_PARAGRAPH = 600;
const DEEP_NESTING = /(?:(?:[*+-]|\b\d+[.)])[ \t]+|>[ \t]*){100}/;

/** The parser's time grows with the square of a paragraph's marks, and its stack with nesting. Such text is no prose. */
const isProse = (text: string): boolean =>
  text.length <= MAX_CHARACTERS &&
  !DEEP_NESTING.test(text) &&
  text.split('\n\n').every((paragraph) => paragraph.split(/[*_~[]/).length <= MAX_MARKS_PER_PARAGRAPH);

/** HTML in the text stays text. Images are named and never loaded, and only links to the web are links. */
const renderer: CustomReactRenderer & ThisType<ReactRenderer> = {
  code(code, language) {
    return <Code key={this.elementId} text={String(code)} language={language} lines={40} />;
  },
  image(source, description) {
    return (
      <span key={this.elementId} className="muted">
        [image: {[description, source].filter(Boolean).join(', ')}]
      </span>
    );
  },
  link(target, text) {
    return /^https?:\/\//i.test(target) ? (
      <a key={this.elementId} href={target} title={target} target="_blank" rel="noopener noreferrer">
        {text}
      </a>
    ) : (
      <span key={this.elementId} title={target}>
        {text}
      </span>
    );
  },
  // A reply's headings are no part of the page's outline.
  heading(children) {
    return (
      <p key={this.elementId} className="prose-heading">
        {children}
      </p>
    );
  },
  checkbox(isChecked) {
    return <span key={this.elementId}>{isChecked ? '☑ ' : '☐ '}</span>;
  },
};

export const Markdown = memo(({ text, lines }: { text: string; lines: number }) => (
  <div className="prose">
    <Folded text={text} lines={lines}>
      {(shown) =>
        !isProse(shown) ? <p className="verbatim">{shown}</p> : <Marked value={shown} renderer={renderer} breaks />
      }
    </Folded>
  </div>
));
