import type { ReactNode } from 'react';
import { Ago } from './time.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the room that the others leave. */
  kind?: 'main' | 'number';
  /** Left out on a narrow screen. */
  isOptional?: boolean;
}

const classOf = <Row,>({ kind, isOptional }: Column<Row>) =>
  [kind, isOptional && 'wide-only'].filter(Boolean).join(' ');

export function Table<Row>({
  rows,
  keyOf,
  columns,
}: {
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  columns: (Column<NoInfer<Row>> | false)[];
}) {
  const shown = columns.filter((column) => column !== false);
  return (
    <table className="table">
      <thead>
        <tr>
          {shown.map((column) => (
            <th key={column.title} scope="col" className={classOf(column)}>
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {shown.map((column) => (
              <td key={column.title} className={classOf(column)}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const timeColumn = <Field extends string>(title: string, field: Field): Column<Record<Field, string>> => ({
  title,
  kind: 'number',
  cell: (row) => (
    <span className="muted">
      <Ago at={row[field]} />
    </span>
  ),
});
