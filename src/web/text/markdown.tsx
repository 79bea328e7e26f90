import Marked, { type ReactRenderer } from 'marked-react';
import { memo } from 'react';
import { Code, Folded } from './code.tsx';

/** The parser is slow on some long texts, and a pasted log is no Markdown anyway. */
const MAX_MARKDOWN_CHARACTERS = 30_000;

/** HTML in the text stays text. Images are named and never loaded, and only links to the web are links. */
const renderer: Partial<ReactRenderer> & ThisType<ReactRenderer> = {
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
        shown.length > MAX_MARKDOWN_CHARACTERS ? (
          <p className="verbatim">{shown}</p>
        ) : (
          <Marked value={shown} renderer={renderer} breaks />
        )
      }
    </Folded>
  </div>
));
