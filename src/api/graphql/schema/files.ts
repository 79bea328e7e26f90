import { type FileTouch, fileHistory, filesOfSessions, type TouchedFile } from '../../../query/files.ts';
import { pageOf } from '../../../query/page.ts';
import { requireSession } from '../../../query/sessions.ts';
import { builder, enumOf } from '../builder.ts';
import { SessionRef, ToolCallRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';

const FileAccess = enumOf('FileAccess', ['read', 'write']);

const SessionFile = builder.objectRef<TouchedFile>('SessionFile').implement({
  fields: (t) => ({
    path: t.exposeString('path'),
    reads: t.exposeInt('reads'),
    writes: t.exposeInt('writes'),
    lastTouchedAt: t.expose('lastAt', { type: 'Time' }),
  }),
});

const FileTouchRef = builder.objectRef<FileTouch>('FileTouch').implement({
  fields: (t) => ({
    access: t.field({ type: FileAccess, resolve: ({ writes }) => (writes ? 'write' : 'read') }),
    at: t.expose('at', { type: 'Time' }),
    toolCall: t.field({ type: ToolCallRef, resolve: (touch) => touch }),
    session: t.field({ type: SessionRef, resolve: (touch, _, context) => sessionOf(context, touch) }),
  }),
});

builder.objectFields(SessionRef, (t) => ({
  files: t.field({
    type: [SessionFile],
    description: 'What its file tools and patches read or changed. Files that a shell command touched are not known.',
    resolve: (session, _, context) => context.load(filesOfSessions, session),
  }),
  editedFiles: t.stringList({
    resolve: async (session, _, context) =>
      (await context.load(filesOfSessions, session)).filter((file) => file.writes > 0).map((file) => file.path),
  }),
}));

builder.queryField('fileHistory', (t) =>
  t.field({
    type: [FileTouchRef],
    description: 'The calls that read or changed a file, or tried to, across sessions. Newest first.',
    args: {
      path: t.arg.string({ required: true, description: 'Absolute.' }),
      sessionId: t.arg.string(),
      writesOnly: t.arg.boolean(),
      limit: t.arg.int({ defaultValue: 50 }),
      offset: t.arg.int(),
    },
    async resolve(_, { path, sessionId, writesOnly, ...page }, context) {
      const session = sessionId == null ? undefined : (await requireSession(context, sessionId)).row.sid;
      return fileHistory(context, path, pageOf(page), { session, writes: writesOnly === true });
    },
  }),
);
