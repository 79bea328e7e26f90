import { DownloadIcon } from '@primer/octicons-react';
import { useState } from 'react';
import { graphql } from '../data/graphql.ts';
import { execute } from '../data/request.ts';
import { shortId } from '../text/format.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

const EXPORT = graphql(
  'query Export($id: ID!, $format: ExportFormat!, $from: Int!) { session(id: $id) { export(format: $format, from: $from) { text next } } }',
);
const FORMATS = [
  { format: 'MARKDOWN', title: 'Markdown', extension: 'md', about: 'The conversation, for reading.' },
  { format: 'JSONL', title: 'JSON Lines', extension: 'jsonl', about: 'Every hook and transcript entry, as recorded.' },
] as const;
const KEPT_MS = 60_000;

async function download(id: string, { format, extension }: (typeof FORMATS)[number]): Promise<void> {
  const pieces: Blob[] = [];
  for (let from: number | null = 0; from !== null;) {
    const start: number = from;
    const { session } = await execute(EXPORT, { id, format, from: start });
    if (!session?.export) throw new Error('The session was forgotten, or is not yours to read.');
    pieces.push(new Blob([session.export.text]));
    from = session.export.next;
  }
  // Of no type that a browser would show: it is recorded text, and would be in this origin.
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: `session-${shortId(id)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function ExportMenu({ sessionId }: { sessionId: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" icon={DownloadIcon} aria-label="Export" onClick={() => setOpen(true)}>
        <span className="wide-only">Export</span>
      </Button>
      {isOpen && (
        <Dialog title="Export" onClose={() => setOpen(false)}>
          {FORMATS.map((each) => (
            <div key={each.format} className="row">
              <div className="grow">
                <strong>{each.title}</strong>
                <p className="muted">{each.about}</p>
              </div>
              <Button
                icon={DownloadIcon}
                aria-label={`Download ${each.title}`}
                onClick={() => download(sessionId, each)}
              >
                Download
              </Button>
            </div>
          ))}
          <p className="small muted">Secrets that Hookline recognised are redacted. The file is not encrypted.</p>
        </Dialog>
      )}
    </>
  );
}
