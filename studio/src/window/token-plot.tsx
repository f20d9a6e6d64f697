import type { Receipt } from "../../../schemas/receipt.js";
import { figure } from "../text/format.js";
import { type Mark, Plot, type Series } from "../ui/plot.js";

type Counted = Pick<Receipt, "inputTokens" | "limitTokens" | "cache">;

const SERIES: Series<Counted>[] = [
  {
    name: "Reused from the window before",
    colour: "var(--series-rest)",
    value: ({ cache }) => cache.reusedTokens,
  },
  {
    name: "New",
    colour: "var(--series-0)",
    value: ({ inputTokens, cache }) => inputTokens - cache.reusedTokens,
  },
];
const LIMIT: Series<Counted> = {
  name: "Limit",
  colour: "var(--muted)",
  line: true,
  value: (row) => row.limitTokens,
};

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  nameOf: (row: Row) => string;
  marks: readonly Mark<Row>[];
  onPick: (row: Row) => void;
}

/** The tokens of a run of windows, oldest first. A limit far above them would flatten the plot, so it is left out. */
export function TokenPlot<Row extends Counted>(props: Props<Row>) {
  const nearsLimit = props.rows.some(({ inputTokens, limitTokens }) => inputTokens * 2 > limitTokens);
  return <Plot {...props} series={nearsLimit ? [...SERIES, LIMIT] : SERIES} format={figure} />;
}
