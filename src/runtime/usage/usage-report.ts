import type { UsageItem, UsageQuery, UsageReport, UsageTotal } from "../../../schemas/usage.js";
import { letOthersRun } from "../../base/pace.js";
import { defectAt } from "../../core/defect.js";
import { parseTime } from "../../core/time.js";
import {
  MEASURES,
  type Period,
  type Share,
  type Sums,
  type TalliedTurn,
} from "../../store/contract/usage.js";
import type { Call } from "../access.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import type { Runtime } from "../runtime.js";
import { tallyAll } from "./tallies.js";
import { BILLION, MILLION, sharesOf, type Tally } from "./tally.js";

const GROUPS_A_PAGE = 1000;
const MOST_GROUPS = 200_000;
const TURNS_A_READ = 500;
const END_OF_TIME = 9e14;

/** Totals of an app's turns. Each turn counts whole, at the time that it opened. */
export async function readUsageReport(
  runtime: Runtime,
  app: string,
  query: UsageQuery,
  call?: Call,
): Promise<UsageReport> {
  const labels = await requireApp(runtime, app, call);
  const { groupBy: by = "day", agent, model } = query;
  const page = readPage({ ...query, limit: query.limit ?? GROUPS_A_PAGE }, "usage");
  const only = { agent, model, version: query.version && (labels.get(query.version) ?? query.version) };
  const since = query.since === undefined ? -END_OF_TIME : parseTime(query.since, "/since");
  const until = query.until === undefined ? END_OF_TIME : parseTime(query.until, "/until");
  await tallyAll(runtime);

  const [groups, total] = [new Map<string | null, Group>(), new Group()];
  const add = (key: string | number | null, feedback: string | null, sums: Partial<Sums>): void => {
    const name = typeof key === "number" ? new Date(key).toISOString().slice(0, 10) : key;
    const group = groups.get(name) ?? new Group();
    if (groups.set(name, group).size > MOST_GROUPS) {
      const message = `This period has more than ${MOST_GROUPS} groups. Narrow it with since and until.`;
      throw defectAt("request-invalid", "/groupBy", message);
    }
    for (const each of [group, total]) each.add(feedback, sums);
  };

  // Totals are kept by these four. Any other grouping reads the period turn by turn.
  let periods: readonly Period[] = [{ app, since, until }];
  if (by === "day" || by === "agent" || by === "model" || by === "version") {
    const { totals, ends } = await runtime.store.usage.readTotals({ app, since, until, by, ...only });
    for (const { key, feedback, sums } of totals) add(key, feedback, sums);
    periods = ends;
  }
  const isWanted = (share: Share): boolean =>
    (["agent", "model", "version"] as const).every((name) => (only[name] ?? share[name]) === share[name]);
  for await (const turns of turnsIn(runtime, periods)) {
    for (const turn of turns) {
      const tally = JSON.parse(turn.json) as Tally;
      for (const share of sharesOf(tally).filter(isWanted)) {
        add(by === "day" ? tally.createdAt : keyOf(by, turn, share), share.feedback ?? null, share.sums);
      }
    }
  }

  const sorted = [...groups].sort(
    ([a, first], [b, second]) => (by === "day" ? 0 : first.before(second)) || byKey(a, b),
  );
  const [from, to] = [Number(page.after ?? 0), Number(page.after ?? 0) + page.limit];
  const found = { items: sorted.slice(from, to), next: to < sorted.length ? String(to) : undefined };
  return {
    ...toPage(found, ([key, group]): UsageItem => ({ key, ...group.describe() }), "usage"),
    total: total.describe(),
  };
}

async function* turnsIn(
  { store }: Runtime,
  periods: readonly Period[],
): AsyncGenerator<readonly TalliedTurn[]> {
  for (const period of periods) {
    for (let after: string | undefined; ; await letOthersRun()) {
      const { items, next } = await store.usage.listTallied(period, { limit: TURNS_A_READ, after });
      yield items;
      if ((after = next) === undefined) break;
    }
  }
}

function keyOf(by: string, turn: TalliedTurn, share: Share): string | null {
  if (by === "agent" || by === "model" || by === "version") return share[by] ?? null;
  if (by === "subject" || by === "session") return turn[by] ?? null;
  const [{ tags = {} }, key] = [turn, by.slice("tag:".length)];
  return Object.hasOwn(tags, key) ? (tags[key] ?? null) : null;
}

function byKey(a: string | null, b: string | null): number {
  return b === null || (a !== null && a < b) ? -1 : 1;
}

class Group {
  private readonly sums = Object.fromEntries(MEASURES.map((measure) => [measure, 0])) as Sums;
  private readonly feedback = new Map<string, { ratings: number; rated: number }>();

  add(feedback: string | null, sums: Partial<Sums>): void {
    if (feedback === null) return MEASURES.forEach((measure) => (this.sums[measure] += sums[measure] ?? 0));
    const { ratings = 0, rated = 0 } = this.feedback.get(feedback) ?? {};
    this.feedback.set(feedback, { ratings: ratings + (sums.ratings ?? 0), rated: rated + (sums.rated ?? 0) });
  }

  /** Negative where this one is dearer or, at the same cost, larger. */
  before({ sums }: Group): number {
    return sums.cost - this.sums.cost || sums.input - this.sums.input || sums.turns - this.sums.turns;
  }

  describe(): UsageTotal {
    const { turns, calls, tools, system, history, context, turn, ...sums } = this.sums;
    const { prompt, skills, state, memory, recall, documents, summary } = sums;
    const feedback = [...this.feedback].sort(([a], [b]) => byKey(a, b));
    return {
      turns,
      calls,
      inputTokens: sums.input,
      cachedTokens: sums.cached,
      cacheWriteTokens: sums.written,
      outputTokens: sums.output,
      reasoningTokens: sums.reasoning,
      costUsd: sums.cost / BILLION,
      unpricedCalls: sums.unpriced_calls,
      cutTurns: sums.cut_turns,
      spend: { tools, system, history, context, turn },
      sections: { prompt, skills, state, memory, recall, documents, summary },
      feedback: Object.fromEntries(
        feedback.map(([name, { ratings, rated }]) => [
          name,
          { count: ratings, mean: rated / ratings / MILLION },
        ]),
      ),
    };
  }
}
