import { closeSync, fchmodSync, fstatSync, openSync, writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { connect } from '../daemon-client.ts';
import { querySession } from '../session-query.ts';
import { examples, isTerminal, print, printable } from '../terminal.ts';

type Piece = { id: string; export: { text: string; next: number | null } };

export default (command: Command) =>
  command
    .description('Write a session out: its conversation as Markdown, or all that was recorded as JSON Lines')
    .argument('<session>', 'its id, or the start or end of it')
    .addOption(
      new Option('-f, --format <format>', 'by default from the file name, else markdown').choices([
        'markdown',
        'md',
        'jsonl',
      ]),
    )
    .option('--json', 'the same as --format jsonl')
    .option('-o, --output <file>', 'write to this file, readable by you alone')
    .addHelpText(
      'after',
      examples('hookline export f36ad7da > session.md', 'hookline export f36ad7da -o session.jsonl'),
    )
    .action(async (name: string, { format, json, output }: { format?: string; json?: boolean; output?: string }) => {
      const daemon = await connect();
      const isJson = json || (format ? format === 'jsonl' : /\.(jsonl|ndjson|json)$/.test(output ?? ''));
      const pieceFrom = (session: string, from: number) =>
        querySession<Piece>(
          daemon,
          session,
          `id export(format: ${isJson ? 'JSONL' : 'MARKDOWN'}, from: ${from}) { text next }`,
        );
      let piece = await pieceFrom(name, 0);
      const file = output === undefined ? undefined : openSync(output, 'w', 0o600);
      // That mode applies only to a new file.
      if (file !== undefined && fstatSync(file).isFile()) fchmodSync(file, 0o600);
      for (;;) {
        const { text, next } = piece.export;
        if (file !== undefined) writeFileSync(file, text);
        else if (text) await print((isTerminal ? printable(text) : text).slice(0, -1));
        if (next === null) break;
        piece = await pieceFrom(piece.id, next);
      }
      if (file !== undefined) closeSync(file);
    });
