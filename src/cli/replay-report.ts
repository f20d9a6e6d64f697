import type { ReplayItem, ReplayReport } from "../../schemas/replay.js";
import { figure } from "../core/defect.js";
import { counted, oneLine, table } from "./terminal.js";

/** All the pages of a replay as one, with the verdict. */
export interface WholeReplay extends ReplayReport {
  readonly app: string;
  readonly passed: boolean;
  readonly failures: readonly string[];
}

const ROWS_SHOWN = 20;

export function tally(
  items: readonly ReplayItem[],
): Pick<ReplayReport, "total" | "costDeltaUsd" | ReplayItem["outcome"]> {
  const costs = items.flatMap(({ costDeltaUsd }) => costDeltaUsd ?? []);
  const count = (outcome: ReplayItem["outcome"]) => items.filter((item) => item.outcome === outcome).length;
  return {
    total: items.length,
    unchanged: count("unchanged"),
    changed: count("changed"),
    refused: count("refused"),
    costDeltaUsd: costs.length === 0 ? undefined : Number(costs.reduce((sum, cost) => sum + cost).toFixed(9)),
  };
}

/** Turns that change in the same way share a row, so a thousand turns read as a few lines. */
export function describeReplay(report: WholeReplay): string {
  const { app, version, total, unchanged, changed, refused, items } = report;
  if (total === 0) return oneLine(`No recorded turn of the app "${app}" matches, so nothing was checked.`);
  const which = report.nextCursor === null ? counted(total, "turn") : `The newest ${counted(total, "turn")}`;
  return [
    oneLine(`${which} of "${app}" under version ${version}: `) +
      `${figure(unchanged)} unchanged, ${figure(changed)} changed, ${figure(refused)} refused.`,
    describeChanges(items),
    describeGrowth(items),
    describeCost(report),
    describeCuts(items),
    describeRefusals(items),
    report.passed ? "Passed." : report.failures.map((failure) => `Failed: ${failure}`).join("\n"),
  ]
    .filter((part) => part !== "")
    .join("\n\n");
}

interface Change {
  readonly turn: string;
  readonly part: string;
  readonly how: string;
  readonly tokenDelta?: number;
}

function changesOf({ id: turn, sections, tools, history, settings, ...item }: ReplayItem): Change[] {
  return [
    ...sections.map(({ id, change, tokenDelta }) => ({ turn, part: id, how: change, tokenDelta })),
    ...(item.outcome === "changed" && item.step
      ? [{ turn, part: "steps", how: "changed", tokenDelta: item.totalTokenDelta }]
      : []),
    ...tools.map(({ name, change }) => ({ turn, part: `tool ${name}`, how: change })),
    ...(history ? [{ turn, part: "history", how: "changed", tokenDelta: history.tokenDelta }] : []),
    ...settings.map(({ name, before, after }) => ({
      turn,
      part: name,
      how: name.endsWith("Order") ? "changed" : `${before ?? "none"} -> ${after ?? "none"}`,
    })),
  ];
}

function describeChanges(items: readonly ReplayItem[]): string {
  const groups = groupBy(items.flatMap(changesOf), ({ part, how }) => JSON.stringify([part, how]));
  const rows = groups.map((group) => {
    const [{ part, how, turn }] = group;
    const deltas = group.flatMap(({ tokenDelta }) => tokenDelta ?? []);
    return [part, how, figure(group.length), range(deltas), turn];
  });
  return tableOf(["PART", "CHANGE", "TURNS", "TOKENS", "EXAMPLE"], rows, [2, 3]);
}

function describeGrowth(items: readonly ReplayItem[]): string {
  const sized = items.filter((item) => item.afterTokens !== undefined);
  const deltaOf = (item: ReplayItem) => item.tokenDelta ?? 0;
  if (sized.every((item) => deltaOf(item) === 0)) return "";
  const sum = (of: (item: ReplayItem) => number) => sized.reduce((total, item) => total + of(item), 0);
  const before = sum((item) => item.beforeTokens);
  const overall = `Input tokens: ${growth(sum(deltaOf), before)} in all.`;
  const most = sized.reduce((best, item) => (deltaOf(item) > deltaOf(best) ? item : best));
  if (deltaOf(most) <= 0) return overall;
  return `${overall} Most in one turn: ${growth(deltaOf(most), most.beforeTokens)}, in ${most.id}.`;
}

function describeCost({ costDeltaUsd: usd }: WholeReplay): string {
  return usd ? `Cost of input, with steps: ${usd < 0 ? "-" : "+"}$${Math.abs(usd).toFixed(4)}.` : "";
}

function describeCuts(items: readonly ReplayItem[]): string {
  const cuts = items.flatMap(({ id, newlyCut }) => newlyCut.map((section) => ({ id, section })));
  const groups = groupBy(cuts, ({ section }) => section);
  const rows = groups.map((group) => [group[0].section, figure(group.length), group[0].id]);
  return tableOf(["NEWLY CUT", "TURNS", "EXAMPLE"], rows, [1]);
}

function describeRefusals(items: readonly ReplayItem[]): string {
  const refusals = items.flatMap(({ id, agent, outcome, refusal }) =>
    outcome === "refused" && refusal ? [{ id, agent, ...refusal }] : [],
  );
  const groups = groupBy(refusals, ({ agent, defect, issues }) =>
    JSON.stringify([agent, defect, issues?.[0]?.path]),
  );
  const lines = groups.map((group) => {
    const [{ id, defect, detail }] = group;
    return `${oneLine(`${defect}: ${counted(group.length, "turn")}, such as ${id}`)}\n  ${oneLine(detail)}`;
  });
  return [...lines.slice(0, ROWS_SHOWN), ...leftOut(lines.length)].join("\n");
}

function tableOf(head: string[], rows: string[][], rightAligned: number[]): string {
  if (rows.length === 0) return "";
  return [table([head, ...rows.slice(0, ROWS_SHOWN)], rightAligned), ...leftOut(rows.length)].join("\n");
}

function leftOut(rows: number): string[] {
  return rows > ROWS_SHOWN ? [`And ${figure(rows - ROWS_SHOWN)} more. --json lists them all.`] : [];
}

/** The largest group first. */
function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

function range(deltas: readonly number[]): string {
  if (deltas.length === 0) return "";
  const [least, most] = [deltas.reduce((a, b) => Math.min(a, b)), deltas.reduce((a, b) => Math.max(a, b))];
  return least === most ? signed(most) : `${signed(least)} to ${signed(most)}`;
}

function growth(delta: number, base: number): string {
  return `${signed(delta)} (${delta > 0 ? "+" : ""}${((100 * delta) / base).toFixed(1)}%)`;
}

function signed(delta: number): string {
  return `${delta < 0 ? "-" : delta > 0 ? "+" : ""}${figure(Math.abs(delta))}`;
}
