import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { compact } from "../text/format.js";
import "./plot.css";

export interface Series<Row> {
  readonly name: string;
  /** A CSS colour. */
  readonly colour: string;
  /** Drawn as a line. The others are stacked. */
  readonly line?: boolean;
  readonly value: (row: Row) => number | undefined;
}

/** A kind of event, drawn as a rule through each row that it happened at. */
export interface Mark<Row> {
  readonly name: string;
  readonly colour: string;
  readonly at: (row: Row) => boolean;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  nameOf: (row: Row) => string;
  series: readonly Series<Row>[];
  marks?: readonly Mark<Row>[];
  format: (value: number) => string;
  formatTick?: (value: number) => string;
  /** The values are counts, so the axis has no fractions. */
  whole?: boolean;
  onPick: (row: Row) => void;
}

// More would be too thin to see, and slow to draw.
const MOST_BARS = 100;
const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 11 } };

/** Each plot has a table beside it with the same figures and links, for the keyboard and for screen readers. */
export function Plot<Row>({
  label,
  rows,
  nameOf,
  series,
  marks = [],
  format,
  formatTick = compact,
  whole = false,
  onPick,
}: Props<Row>) {
  const shownMarks = marks.filter(({ at }) => rows.some(at));
  const draw = ({ name, colour, line, value }: Series<Row>) => {
    const shared = { name, dataKey: value, isAnimationActive: false };
    if (line)
      return <Line key={name} {...shared} stroke={colour} strokeWidth={2} dot={rows.length <= MOST_BARS} />;
    if (rows.length <= MOST_BARS)
      return <Bar key={name} {...shared} stackId="all" fill={colour} maxBarSize={48} />;
    return (
      <Area key={name} {...shared} stackId="all" type="step" fill={colour} fillOpacity={1} stroke="none" />
    );
  };
  return (
    <figure className="plot padded">
      <div role="img" aria-label={label}>
        <ComposedChart
          responsive
          width="100%"
          height={190}
          data={rows}
          accessibilityLayer={false}
          onClick={({ activeIndex }) => {
            const row = rows[Number(activeIndex ?? NaN)];
            if (row) onPick(row);
          }}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis {...AXIS} dataKey={nameOf} minTickGap={16} />
          <YAxis {...AXIS} width={56} allowDecimals={!whole} tickFormatter={formatTick} />
          <Tooltip isAnimationActive={false} formatter={(value) => format(Number(value))} />
          {series.map(draw)}
          {shownMarks.flatMap(({ name, colour, at }) =>
            rows
              .filter(at)
              .map((row) => (
                <ReferenceLine
                  key={name + nameOf(row)}
                  x={nameOf(row)}
                  stroke={colour}
                  strokeDasharray="3 3"
                />
              )),
          )}
        </ComposedChart>
      </div>
      <ul className="legend">
        {series.map(({ name, colour }) => (
          <li key={name}>
            <span className="swatch" style={{ background: colour }} /> {name}
          </li>
        ))}
        {shownMarks.map(({ name, colour, at }) => (
          <li key={name}>
            <span className="plot-mark" style={{ borderColor: colour }} /> {name}{" "}
            <strong>{rows.filter(at).length}</strong>
          </li>
        ))}
      </ul>
    </figure>
  );
}
