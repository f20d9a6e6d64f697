import type { UsageTotal } from "../../../../schemas/usage.js";
import type { Query } from "../../api/url.js";
import { href } from "../../shell/location.js";
import { Link } from "../../ui/link.js";
import { type Column, Table } from "../../ui/table.js";
import type { Measure } from "./measures.js";

export interface UsageRow {
  readonly name: string;
  readonly usage: UsageTotal;
  /** The filter that finds its turns. None finds those with no agent or no model. */
  readonly turns?: Query;
}

export function Figure({
  measure: { of, format, filter },
  usage,
  turns,
}: { measure: Measure } & Omit<UsageRow, "name">) {
  const value = of(usage);
  if (value === undefined) return "–";
  return turns ? (
    <Link className="plain" to={href("turns", { ...turns, ...filter })}>
      {format(value)}
    </Link>
  ) : (
    format(value)
  );
}

export function UsageTable({
  title,
  rows,
  measures,
}: {
  title: string;
  rows: readonly UsageRow[];
  measures: readonly Measure[];
}) {
  const columns: Column<UsageRow>[] = [
    { title, look: "wide", cell: ({ name }) => name },
    ...measures.map((measure): Column<UsageRow> => ({
      title: measure.name,
      look: "number",
      cell: ({ usage, turns }) => <Figure {...{ measure, usage, turns }} />,
    })),
  ];
  return (
    <Table
      label={`Usage by ${title.toLowerCase()}`}
      rows={rows}
      columns={columns}
      keyOf={({ name }) => name}
    />
  );
}
