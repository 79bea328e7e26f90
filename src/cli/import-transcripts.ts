import { isatty } from 'node:tty';
import { clientFolder } from '../clients/folders.ts';
import { transcriptFolders } from '../clients/transcripts.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import { Problem } from '../model/problem.ts';
import type { DaemonClient } from './daemon-client.ts';

export interface ImportReport {
  /** The files that are in the store now, whether this run or the daemon read them. */
  files: number;
  /** In the whole store, like `damagedLineCount`. */
  sessions: number;
  damagedLineCount: number;
  /** Those that no earlier import has reported. */
  damagedLines: { file: string; line: number; reason: string }[];
  unrecognised: string[];
  failures: { file: string; reason: string }[];
}

interface Progress extends Pick<ImportReport, 'unrecognised' | 'failures'> {
  done: boolean;
  filesFound: number;
  files: number;
  filesRead: number;
  bytes: number;
  bytesRead: number;
}

const PROGRESS_FIELDS = 'done filesFound files filesRead bytes bytesRead';
const ERASE_LINE = '\r\x1b[K';
/** A log gets a line now and then, and a terminal one line that is redrawn. */
const PROGRESS_EVERY_MS = isatty(2) ? 200 : 5000;

function progressLine({ done, files, filesRead, bytes, bytesRead }: Progress): string {
  if (done) return 'Indexing…';
  const megabytes = (count: number) => Math.round(count / 1e6).toLocaleString('en');
  return files === 0
    ? 'Looking for transcripts…'
    : `Reading ${filesRead} of ${files} files, ${megabytes(bytesRead)} of ${megabytes(bytes)} MB`;
}

function showProgress(daemon: DaemonClient, id: string): Disposable {
  let isShown = true;
  const timer = setInterval(async () => {
    const asked = daemon.query<{ import: Progress }>(`query ($id: ID!) { import(id: $id) { ${PROGRESS_FIELDS} } }`, {
      id,
    });
    // If the daemon has gone, the request that waits for the end says so.
    const line = await asked.then(
      (answer) => progressLine(answer.import),
      () => undefined,
    );
    if (isShown && line) process.stderr.write(isatty(2) ? ERASE_LINE + line : `${line}\n`);
  }, PROGRESS_EVERY_MS);
  return {
    [Symbol.dispose]() {
      isShown = false;
      clearInterval(timer);
      if (isatty(2)) process.stderr.write(ERASE_LINE);
    },
  };
}

/** With no paths: the daemon's client folders, and those of this shell, which may differ. */
export async function importTranscripts(daemon: DaemonClient, paths: string[]): Promise<ImportReport> {
  const own = CLIENT_NAMES.flatMap((client) => transcriptFolders(client, clientFolder(client, process.env)));
  const { startImport } = await daemon.query<{ startImport: { id: string } }>(
    'mutation ($paths: [String!], $all: Boolean) { startImport(paths: $paths, clientFolders: $all) { id } }',
    { paths: paths.length > 0 ? paths : own, all: paths.length === 0 },
  );
  using _ = showProgress(daemon, startImport.id);
  const { finishImport } = await daemon
    .query<{ finishImport: Pick<ImportReport, 'damagedLines'> & { import: Progress } }>(
      `mutation ($id: ID!) { finishImport(id: $id) {
        import { filesFound unrecognised failures { file reason } } damagedLines { file line reason } } }`,
      startImport,
    )
    .catch((cause) => {
      if (cause instanceof Problem) throw cause;
      throw new Problem('unavailable', 'The daemon stopped during the import. Run it again: it goes on from there.', {
        cause,
      });
    });
  const { sessionCount, importStatus } = await daemon.query<{
    sessionCount: number;
    importStatus: { damagedLineCount: number };
  }>('{ sessionCount importStatus { damagedLineCount } }');
  const { filesFound, unrecognised, failures } = finishImport.import;
  const files = Math.max(0, filesFound - unrecognised.length - failures.length);
  return {
    files,
    sessions: sessionCount,
    ...importStatus,
    damagedLines: finishImport.damagedLines,
    unrecognised,
    failures,
  };
}
