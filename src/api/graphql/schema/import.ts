import { isAbsolute } from 'node:path';
import { Problem } from '../../../model/problem.ts';
import { pageOf } from '../../../query/page.ts';
import type { Progress } from '../../../record/transcripts/progress.ts';
import { countDamage, type DamagedLine, listDamage, takeUntoldDamage } from '../../../store/sources.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';

/** An import reads this machine's files and names its paths, so it is for this machine's user alone. */
const ownFollower = ({ caller, services }: Context) => (caller.isLocal ? services.follower : undefined);

function followerFor(context: Context) {
  const follower = ownFollower(context);
  if (follower) return follower;
  throw new Problem('forbidden', 'Only the owner of this machine can import its files.');
}

function importFor(context: Context, id: string) {
  const started = followerFor(context).importById(Number(id));
  if (started) return started;
  throw new Problem('not_found', 'There is no such import. Run it again: it goes on where it stopped.');
}

const DamagedLineRef = builder.objectRef<DamagedLine>('DamagedLine').implement({
  description: 'A transcript line that was skipped. Its text is not kept.',
  fields: (t) => ({ file: t.exposeString('file'), line: t.exposeInt('line'), reason: t.exposeString('reason') }),
});

const FailureRef = builder.objectRef<Progress['failures'][number]>('ImportFailure').implement({
  fields: (t) => ({ file: t.exposeString('file'), reason: t.exposeString('reason') }),
});

const ImportRef = builder.objectRef<Progress>('Import').implement({
  description: 'One reading of some folders or files.',
  fields: (t) => ({
    id: t.exposeID('id'),
    done: t.exposeBoolean('isDone'),
    filesFound: t.exposeInt('filesFound'),
    files: t.exposeInt('files', { description: 'Those that are new or have changed.' }),
    filesRead: t.exposeInt('filesRead'),
    bytes: t.expose('bytes', { type: 'Long' }),
    bytesRead: t.expose('bytesRead', { type: 'Long' }),
    unrecognised: t.exposeStringList('unrecognised', { description: 'Files that name no session.' }),
    failures: t.expose('failures', { type: [FailureRef] }),
  }),
});

const ImportResultRef = builder.objectRef<{ progress: Progress; damage: DamagedLine[] }>('ImportResult').implement({
  fields: (t) => ({
    import: t.expose('progress', { type: ImportRef }),
    damagedLines: t.expose('damage', { type: [DamagedLineRef], description: 'Those that no earlier import returned.' }),
  }),
});

const ImportStatusRef = builder.objectRef<object>('ImportStatus').implement({
  fields: (t) => ({
    backlog: t.int({
      description: 'Files that are not stored yet.',
      resolve: (_, __, context) => ownFollower(context)?.backlog() ?? 0,
    }),
    running: t.field({
      type: [ImportRef],
      resolve: (_, __, context) => ownFollower(context)?.running() ?? [],
    }),
    failures: t.field({
      type: [FailureRef],
      description: "Files in the clients' folders that could not be read or stored, and are being tried again.",
      resolve: (_, __, context) => ownFollower(context)?.failures() ?? [],
    }),
    damagedLineCount: t.field({
      type: 'Long',
      resolve: (_, __, { store, viewer }) => countDamage(store, viewer.owner),
    }),
    damagedLines: t.field({
      type: [DamagedLineRef],
      args: { limit: t.arg.int({ defaultValue: 100 }) },
      resolve: (_, args, { store, viewer }) => listDamage(store, viewer.owner, pageOf(args).limit),
    }),
  }),
});

builder.queryFields((t) => ({
  importStatus: t.field({ type: ImportStatusRef, resolve: () => ({}) }),
  import: t.field({
    type: ImportRef,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => importFor(context, id).progress,
  }),
}));

builder.mutationFields((t) => ({
  startImport: t.field({
    type: ImportRef,
    description: 'Begins to read transcripts, and returns at once.',
    args: {
      paths: t.arg.stringList({ description: "Absolute paths on the daemon's machine." }),
      clientFolders: t.arg.boolean({
        description: "Read the clients' folders too. The default when no path is given.",
      }),
    },
    resolve(_, { paths, clientFolders }, context) {
      if (!(paths ?? []).every(isAbsolute)) throw new Problem('invalid', 'Each path must be absolute.');
      return followerFor(context).import(paths ?? [], clientFolders ?? !paths?.length).progress;
    },
  }),
  finishImport: t.field({
    type: ImportResultRef,
    description: 'Returns when all that this import read is searchable.',
    args: { id: t.arg.id({ required: true }) },
    async resolve(_, { id }, context) {
      const progress = await importFor(context, id).finished;
      await context.services.housekeeper.indexAll();
      return { progress, damage: await takeUntoldDamage(context.store, context.viewer.owner) };
    },
  }),
}));
