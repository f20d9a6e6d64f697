import type { UsageItem, UsageReport, UsageTotal } from "../../../../schemas/usage.js";
import { send } from "../../api/http.js";
import { path, type Query, withQuery } from "../../api/url.js";

export const DIMENSIONS = { agent: "Agent", model: "Model", version: "Version" } as const;
export type Dimension = keyof typeof DIMENSIONS;

const DAY_MS = 86_400_000;
const MOST_SERIES = 5;

export interface Day {
  readonly date: string;
  /** The filter that finds its turns. */
  readonly range: { since: string; until: string };
  readonly total?: UsageTotal;
  /** For each of `Usage.series`. */
  readonly parts: readonly (UsageTotal | undefined)[];
}

export interface Usage {
  readonly since: string;
  readonly total: UsageTotal;
  readonly groups: readonly UsageItem[];
  /** The dearest groups, which the plots tell apart. */
  readonly series: readonly string[];
  readonly days: readonly Day[];
}

/** The latest `length` days in UTC, today included. */
export async function readUsage(
  app: string,
  length: number,
  by: Dimension,
  signal: AbortSignal,
): Promise<Usage> {
  const first = (Math.floor(Date.now() / DAY_MS) + 1 - length) * DAY_MS;
  const startOf = (day: number): string => new Date(first + day * DAY_MS).toISOString();
  const since = startOf(0);
  const read = (query: Query) =>
    send<UsageReport>("GET", withQuery(path`/apps/${app}/usage`, { since, ...query }), { signal });
  const [daily, { items: groups, total }] = await Promise.all([
    read({ groupBy: "day" }),
    read({ groupBy: by }),
  ]);
  const series = groups.flatMap(({ key }) => key ?? []).slice(0, MOST_SERIES);
  const parts = await Promise.all(series.map((key) => read({ groupBy: "day", [by]: key })));
  const days = Array.from({ length }, (_, day): Day => {
    const date = startOf(day).slice(0, 10);
    const on = ({ items }: UsageReport) => items.find(({ key }) => key === date);
    return {
      date,
      range: { since: startOf(day), until: startOf(day + 1) },
      total: on(daily),
      parts: parts.map(on),
    };
  });
  return { since, total, groups, series, days };
}
