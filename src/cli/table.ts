import { oneLine, type Style, styled, terminalWidth } from './terminal.ts';

export interface Column<Row> {
  title: string;
  text(row: Row): string;
  style?(row: Row): Style | undefined;
  right?: boolean;
  /** It is cut short where the terminal is too narrow. */
  shrinks?: boolean;
}

const GAP = '  ';
const MIN_SHRUNK_WIDTH = 8;
const MAX_CELL_WIDTH = 200;

function fit(text: string, width: number, right?: boolean): string {
  const shown = Bun.stringWidth(text) > width ? Bun.sliceAnsi(text, 0, width, '…') : text;
  const padding = ' '.repeat(Math.max(0, width - Bun.stringWidth(shown)));
  return right ? padding + shown : shown + padding;
}

/** Aligned columns that fit the terminal. Cell text is made safe to print here. */
export function table<Row>(rows: Row[], columns: Column<Row>[]): string {
  const sized = columns.map((column) => {
    const cells = rows.map((row) => oneLine(column.text(row).slice(0, 4 * MAX_CELL_WIDTH)));
    const width = cells.reduce((widest, cell) => Math.max(widest, Bun.stringWidth(cell)), column.title.length);
    return { ...column, cells, width: Math.min(width, MAX_CELL_WIDTH) };
  });
  const shrinkable = sized.filter((column) => column.shrinks);
  for (
    let excess = sized.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length) - terminalWidth();
    excess > 0;
    excess--
  ) {
    const [widest] = shrinkable.sort((a, b) => b.width - a.width);
    if (!widest || widest.width <= MIN_SHRUNK_WIDTH) break;
    widest.width--;
  }
  const header = styled(
    'dim',
    sized
      .map(({ title, width, right }) => fit(title, width, right))
      .join(GAP)
      .trimEnd(),
  );
  const lines = rows.map((row, index) =>
    sized
      .map(({ cells, width, right, style }) => styled(style?.(row), fit(cells[index] ?? '', width, right)))
      .join(GAP)
      .trimEnd(),
  );
  return [header, ...lines].join('\n');
}
