import { sql } from "kysely";
import {
  MEASURES,
  type Period,
  type Sums,
  type TallyWrite,
  type Total,
  type TotalsQuery,
} from "../contract/usage.js";
import { remove } from "../sql/by-columns.js";
import type { Reader } from "../sql/database.js";
import { query, statement, type Builder, type Query } from "../sql/statement.js";
import { markKey, nameKey } from "../sql/text.js";
import type { TotalRow } from "./tables.js";

const DAY = 86_400_000;
/** Each divides the one before, so any period is some days, under two days of hours, and so on. */
const SPANS = [DAY, 3_600_000, 300_000];

const NOTHING = Object.fromEntries(MEASURES.map((measure) => [measure, 0])) as Sums;
const COLUMNS = [
  "app",
  "span",
  "start",
  "cell",
  "agent",
  "model",
  "version",
  "feedback",
  ...MEASURES,
] as const;

const addRow = statement<TotalRow>()((db, p) =>
  db
    .insertInto("usage_totals")
    .columns(COLUMNS)
    .expression(sql`values (${sql.join(COLUMNS.map((column) => p[column]))})`)
    .onConflict((conflict) =>
      conflict
        .columns(["app", "span", "start", "cell"])
        .doUpdateSet(
          Object.fromEntries(MEASURES.map((m) => [m, sql.raw(`usage_totals."${m}" + excluded."${m}"`)])),
        ),
    ),
);

/** One change for each row, however many of the turns fall in it. A row that comes to nothing goes. */
export function addToTotals(writes: readonly TallyWrite[]): Query[] {
  const rows = new Map<string, TotalRow>();
  for (const { app, createdAt, shares } of writes) {
    for (const { agent = null, model = null, version, feedback = null, sums } of shares) {
      const names = JSON.stringify([agent, model, version, feedback]);
      for (const span of SPANS) {
        const start = Math.floor(createdAt / span) * span;
        const key = `${span} ${start} ${names}${app}`;
        let row = rows.get(key);
        if (!row) {
          row = {
            app: nameKey(app),
            span,
            start,
            cell: markKey(names),
            agent,
            model,
            version,
            feedback,
            ...NOTHING,
          };
          rows.set(key, row);
        }
        for (const measure of MEASURES) row[measure] += sums[measure] ?? 0;
      }
    }
  }
  return [...rows.values()].flatMap((row) => {
    const { app, span, start, cell } = row;
    const shrinks = MEASURES.some((measure) => row[measure] < 0);
    return [
      addRow(row),
      ...(shrinks ? [remove("usage_totals", { app, span, start, cell, ...NOTHING })] : []),
    ];
  });
}

type Stretch = Period & { readonly span?: number };

/** Covers a period with the longest spans that fit in it. What is left at its two ends has no `span`. */
function cover(period: Period, [span, ...shorter]: readonly number[]): Stretch[] {
  if (period.since >= period.until) return [];
  if (span === undefined) return [period];
  const [since, until] = [Math.ceil(period.since / span) * span, Math.floor(period.until / span) * span];
  if (since >= until) return cover(period, shorter);
  return [
    ...cover({ ...period, until: since }, shorter),
    { ...period, since, until, span },
    ...cover({ ...period, since: until }, shorter),
  ];
}

/** A key may have several totals. `ends` are the few minutes of the period that they leave out. */
export async function readTotals(
  reader: Reader,
  asked: TotalsQuery,
): Promise<{ totals: Total[]; ends: Period[] }> {
  const stretches = cover(asked, SPANS);
  const results = await reader.run(
    stretches.flatMap(({ span, ...period }) =>
      span ? [query((db) => sumsOf(db, asked, period, span))] : [],
    ),
  );
  const totals = results.flatMap(({ rows }) =>
    rows.map(({ key, feedback, ...sums }) => ({ key, feedback, sums })),
  );
  return { totals, ends: stretches.filter(({ span }) => !span) };
}

function sumsOf(db: Builder, asked: TotalsQuery, { app, since, until }: Period, span: number) {
  const key = sql.ref<Total["key"]>(asked.by === "day" ? "start" : asked.by);
  let rows = db
    .selectFrom("usage_totals")
    .select([key.as("key"), "feedback"])
    .select((eb) => MEASURES.map((measure) => eb.fn.sum<number>(measure).as(measure)))
    .where("app", "=", nameKey(app))
    .where("span", "=", span)
    .where("start", ">=", since)
    .where("start", "<", until);
  for (const column of ["agent", "model", "version"] as const) {
    if (asked[column] !== undefined) rows = rows.where(column, "=", asked[column]);
  }
  return rows.groupBy([key, "feedback"]);
}
