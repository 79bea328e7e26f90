import { EXPORT_FORMATS, type ExportPiece, exportPiece } from '../../../query/export.ts';
import { builder, enumOf } from '../builder.ts';
import { SessionRef } from '../refs.ts';

const ExportFormat = enumOf(
  'ExportFormat',
  EXPORT_FORMATS,
  'MARKDOWN is the conversation; JSONL is every archived item, whole.',
);

const ExportPieceRef = builder.objectRef<ExportPiece>('ExportPiece').implement({
  fields: (t) => ({
    text: t.exposeString('text'),
    next: t.exposeInt('next', {
      nullable: true,
      description: 'Pass it as `from` for the following piece. Null after the last.',
    }),
  }),
});

builder.objectField(SessionRef, 'export', (t) =>
  t.field({
    type: ExportPieceRef,
    nullable: true,
    args: { format: t.arg({ type: ExportFormat, required: true }), from: t.arg.int() },
    resolve: (session, { format, from }, context) => exportPiece(context, session, format, from ?? 0),
  }),
);
