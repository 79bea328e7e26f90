/**
 * All the bulk work on transcripts: finding, reading, redacting, parsing and packing.
 * Jobs take turns file by file, so a live session does not wait for a long import, and no two read one stream at once.
 */
import { projectOf } from '../../home/project.ts';
import { codeOf, messageOf } from '../../model/problem.ts';
import { answerCalls } from '../../model/worker-link.ts';
import { createRedactor, type Redactor } from '../../privacy/redactor.ts';
import { giveWay } from '../give-way.ts';
import { captureOf } from '../policy.ts';
import { type FoundFile, findFiles } from './discovery.ts';
import { FileSender } from './file-sender.ts';
import type { Identity } from './identify.ts';
import { type FileEnd, type FollowerCalls, type Job, type ReaderCalls, streamKey } from './protocol.ts';
import { type Outlet, readFile } from './read-file.ts';
import type { OpenStream } from './stream-intake.ts';

giveWay();

const FILES_PER_QUESTION = 250;
/** From this many files on, one list of the known streams is cheaper than a question about each. */
const BULK_FILES = 16;

/** An `import` often starts the daemon, whose own catching up then wants the same files. */
const begun = new Map<string, { version: string; stored: Promise<boolean> }>();
const opened = new Set<string>();
let knownStreams: Set<string> | undefined;
let turn: Promise<unknown> = Promise.resolve();

async function openStream(
  { config }: Job,
  redactor: Redactor,
  identity: Identity,
  at: number,
): Promise<OpenStream | undefined> {
  const { privacy } = config;
  const { client, stream, cwd } = identity;
  const key = streamKey(stream);
  const dependsOnProject = privacy.excluded_projects.length + privacy.metadata_only_projects.length > 0;
  const isNew = knownStreams && !knownStreams.has(key) && !opened.has(key);
  opened.add(key);
  const saved = isNew && !dependsOnProject ? {} : await follower.openStream(stream);
  const project = cwd && projectOf(cwd);
  const sessionProject = saved.project ?? project;
  const capture = captureOf(config, { project: sessionProject, folder: cwd });
  // A new file's first lines hold the prompt and no folder. They wait for the line that names it.
  if (capture === 'none' || (dependsOnProject && !sessionProject)) return;
  return { client, stream, cursor: saved.cursor ?? { step: 0, at, state: {}, damaged: 0 }, project, redactor, capture };
}

/** Resolves when the file is read. `stored` follows when all of it is committed, or has failed. */
async function readOne(job: Job, redactor: Redactor, file: FoundFile): Promise<{ stored: Promise<boolean> }> {
  const sender = new FileSender(file, (delivery) => follower.deliver(job.id, delivery));
  const outlet: Outlet = {
    open: (identity, at) => sender.flush().then(() => openStream(job, redactor, identity, at)),
    archivedLines: (stream) => follower.archivedLines(stream),
    send: (piece, offset) => sender.send(piece, offset),
  };
  const end = await readFile(file, outlet).then(
    (isKnown): FileEnd => (isKnown ? { kind: 'read', version: file.version } : { kind: 'unrecognised' }),
    (error): FileEnd =>
      codeOf(error) === 'ENOENT' ? { kind: 'passed' } : { kind: 'failed', reason: messageOf(error) },
  );
  await sender.end(end);
  return { stored: sender.stored.then((isStored) => isStored && end.kind === 'read') };
}

async function changedFiles(job: Job): Promise<FoundFile[]> {
  const files = findFiles(job.paths, job.isNamed, (path, error) => follower.unreadable(job.id, path, messageOf(error)));
  // A project that is no longer excluded must be read after all.
  for (const file of files) file.version += JSON.stringify(job.config.privacy.excluded_projects);
  const changed: FoundFile[] = [];
  for (let start = 0; start < files.length; start += FILES_PER_QUESTION) {
    const some = files.slice(start, start + FILES_PER_QUESTION);
    const answers = await follower.whichChanged(
      job.id,
      some.map(({ path, size, version }) => ({ path, size, version })),
    );
    changed.push(...some.filter((_, index) => answers[index]));
  }
  return changed;
}

async function read(job: Job): Promise<void> {
  const files = await changedFiles(job);
  if (files.length >= BULK_FILES) knownStreams ??= new Set(await follower.knownStreams());
  const redactor = createRedactor(job.config.privacy.redact);
  const stored: Promise<unknown>[] = [];
  for (const file of files) {
    const { path, size, version } = file;
    const other = begun.get(path);
    if (other?.version === version && (await other.stored)) {
      stored.push(follower.deliver(job.id, { path, bytes: size, end: { kind: 'passed' } }));
      continue;
    }
    const reading = turn.then(() => readOne(job, redactor, file));
    turn = reading;
    const outcome = reading.then((result) => result.stored);
    begun.set(path, { version, stored: outcome });
    stored.push(outcome);
    await reading;
    // Reading blocks this thread, so here is where a new job gets heard.
    await new Promise(setImmediate);
  }
  await Promise.all(stored);
}

const follower = answerCalls<ReaderCalls, FollowerCalls>({ read });
