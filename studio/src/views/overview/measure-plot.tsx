import { href, navigate } from "../../shell/location.js";
import { Card } from "../../ui/card.js";
import { Plot, type Series } from "../../ui/plot.js";
import { compact, figure } from "../../text/format.js";
import type { Measure } from "./measures.js";
import type { Day } from "./usage.js";

interface Props {
  app: string;
  measure: Measure;
  days: readonly Day[];
  /** The name of each of a day's parts. */
  names: readonly string[];
  /** Some turns are in none of those parts. */
  hasRest: boolean;
}

export function MeasurePlot({
  app,
  measure: { name, of, format, isRatio, filter },
  days,
  names,
  hasRest,
}: Props) {
  const series = names.map((group, index): Series<Day> => ({
    name: group,
    colour: `var(--series-${index})`,
    line: isRatio,
    value: ({ parts }) => parts[index] && of(parts[index]),
  }));
  function rest(day: Day): number | undefined {
    const whole = day.total && of(day.total);
    return whole === undefined || isRatio
      ? whole
      : Math.max(
          0,
          series.reduce((left, { value }) => left - (value(day) ?? 0), whole),
        );
  }
  const others = {
    name: isRatio ? "All turns" : "Other turns",
    colour: "var(--series-rest)",
    line: isRatio,
    value: rest,
  };
  return (
    <Card title={name}>
      <Plot
        label={`${name} by day`}
        rows={days}
        nameOf={({ date }) => date.slice(5)}
        series={hasRest ? [...series, others] : series}
        format={format}
        whole={format === figure}
        formatTick={(value) => (value < 1000 ? format(value) : compact(value))}
        onPick={({ range }) => navigate(href("turns", { app, ...range, ...filter }))}
      />
    </Card>
  );
}
