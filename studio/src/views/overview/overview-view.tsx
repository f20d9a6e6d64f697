import { useLoad } from "../../api/use-load.js";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { count, shortVersion } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Empty } from "../../ui/empty.js";
import { Stat } from "../../ui/figures.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Segmented } from "../../ui/segmented.js";
import { AdviceCard } from "./advice-card.js";
import { MeasurePlot } from "./measure-plot.js";
import { measuresOf, TURNS } from "./measures.js";
import { SpendCard } from "./spend-card.js";
import { Figure, UsageTable } from "./usage-table.js";
import { type Dimension, DIMENSIONS, readUsage, type Usage } from "./usage.js";
import "./overview.css";

const PERIODS = [7, 30, 90];

function Report({
  app,
  by,
  usage: { since, total, groups, series, days },
}: {
  app: string;
  by: Dimension;
  usage: Usage;
}) {
  const plotted = measuresOf(total);
  const measures = [TURNS, ...plotted];
  const nameOf = (key: string): string => (by === "version" ? shortVersion(key) : key);
  const groupRows = groups.map(({ key, ...usage }) =>
    key === null
      ? { name: `No ${by}`, usage }
      : { name: nameOf(key), usage, turns: { app, since, [by]: key } },
  );
  const dayRows = days.flatMap(({ date, range, total: usage }) =>
    usage ? { name: date, usage, turns: { app, ...range } } : [],
  );
  return (
    <>
      <div className="card padded stack tight">
        <dl className="stats">
          {measures.map((measure) => (
            <Stat key={measure.name} label={measure.name}>
              <Figure measure={measure} usage={total} turns={{ app, since }} />
            </Stat>
          ))}
        </dl>
        {total.calls === 0 && (
          <p className="hint">
            Send the provider’s <code>usage</code> with steps and finishes to see cost and billed tokens.
          </p>
        )}
        {total.unpricedCalls > 0 && (
          <p className="hint">
            The cost leaves out {count(total.unpricedCalls, "call")} to models with no known price.
          </p>
        )}
      </div>
      <div className="plots">
        {plotted
          .filter(({ of }) => of(total) !== undefined)
          .map((measure) => (
            <MeasurePlot
              key={measure.name}
              {...{ app, measure, days }}
              names={series.map(nameOf)}
              hasRest={groups.length > series.length}
            />
          ))}
        <SpendCard total={total} />
      </div>
      <AdviceCard app={app} />
      <Card title={`By ${by}`}>
        <UsageTable title={DIMENSIONS[by]} rows={groupRows} measures={measures} />
      </Card>
      <Card title="By day" aside="In UTC">
        <UsageTable title="Day" rows={dayRows.toReversed()} measures={measures} />
      </Card>
    </>
  );
}

export function OverviewView({ app }: { app: string }) {
  const { param } = usePlace();
  const length = PERIODS.find((days) => String(days) === param("days")) ?? PERIODS[0]!;
  const by = (Object.keys(DIMENSIONS).find((name) => name === param("by")) ?? "agent") as Dimension;
  const load = useLoad(`${length} ${by}`, (signal) => readUsage(app, length, by, signal));
  return (
    <Page
      title="Overview"
      actions={
        <>
          <Segmented
            label="Split by"
            value={by as string}
            choices={Object.entries(DIMENSIONS)}
            onChange={(chosen) => navigate(hrefWith({ by: chosen }))}
          />
          <Segmented
            label="Period"
            value={length}
            choices={PERIODS.map((days) => [days, `${days} days`] as const)}
            onChange={(days) => navigate(hrefWith({ days }))}
          />
        </>
      }
    >
      <Loaded load={load}>
        {(usage) =>
          usage.total.turns > 0 ? (
            <Report app={app} by={by} usage={usage} />
          ) : (
            <div className="card">
              <Empty title={`No turns in the last ${length} days`}>
                Cost, tokens, cuts and feedback show here once turns are recorded. To see Studio full, run{" "}
                <code>mullion demo</code>.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
