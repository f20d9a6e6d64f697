import type { ReactNode } from "react";

export interface Column<Row> {
  readonly title: string;
  /** `number` aligns right; `wide` takes the spare room and clips. */
  readonly look?: "number" | "wide";
  readonly hideTitle?: boolean;
  readonly cell: (row: Row) => ReactNode;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  keyOf: (row: Row) => string;
}

export function Table<Row>({ label, rows, columns, keyOf }: Props<Row>) {
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, look, hideTitle }) => (
              <th key={title} scope="col" className={look}>
                <span className={hideTitle ? "unseen" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, look, cell }) => (
                <td key={title} className={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
