import type { Command } from "commander";
import type { AdviceQuery, UsageItem, UsageQuery, UsageTotal } from "../../schemas/usage.js";
import { figure } from "../core/defect.js";
import { connect, flag, type RemoteOptions, serverCommand, wholeNumber } from "./options.js";
import { counted, note, oneLine, print, printJson, table } from "./terminal.js";

interface Output {
  readonly json?: boolean;
  readonly csv?: boolean;
}

function reportCommand(name: string): Command {
  return serverCommand(name)
    .addOption(flag("--agent <id>", "only this agent's turns"))
    .addOption(flag("--json", "print JSON").conflicts("csv"))
    .addOption(flag("--csv", "print CSV"));
}

export function usageCommand(): Command {
  return reportCommand("usage")
    .description("show what a server's turns cost")
    .addOption(
      flag("--group-by <key>", "agent, model, version, day, subject, session or tag:<key>").default("day"),
    )
    .addOption(flag("--since <time>", "only turns from this date or RFC 3339 time on").argParser(toTime))
    .addOption(flag("--until <time>", "only turns before it").argParser(toTime))
    .action(usage);
}

export function adviceCommand(): Command {
  return reportCommand("advice")
    .description("show which settings would save tokens, from a server's recent turns")
    .addOption(flag("--limit <turns>", "the newest so many, up to 1000").argParser(wholeNumber))
    .action(advice);
}

const toTime = (text: string): string => (/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00:00Z` : text);

const dollars = (usd: number): string => `$${usd.toFixed(usd < 100 ? 4 : 2)}`;

const FIGURES = {
  turns: "Turns",
  calls: "Calls",
  inputTokens: "Input",
  cachedTokens: "Cached",
  cacheWriteTokens: "Written",
  outputTokens: "Output",
  cutTurns: "Cut",
} as const;
const figures = Object.keys(FIGURES) as (keyof typeof FIGURES)[];

async function usage(options: RemoteOptions & Output & UsageQuery): Promise<void> {
  const { app, groupBy = "day", agent, since, until } = options;
  const client = await connect(options);
  const read = (cursor?: string) =>
    client.getUsage(app, { groupBy, agent, since, until, cursor, limit: 10_000 });
  let page = await read();
  const items: UsageItem[] = page.items;
  while (page.nextCursor !== null) items.push(...(page = await read(page.nextCursor)).items);
  const { total } = page;
  const names = Object.keys(total.feedback);
  const rated = ({ feedback }: UsageTotal, name: string) =>
    Object.hasOwn(feedback, name) ? feedback[name] : undefined;

  if (options.json) return printJson({ items, total });
  if (options.csv) {
    const columns = [...figures, "reasoningTokens", "costUsd", "unpricedCalls"] as const;
    return printCsv([
      ["key", ...columns, ...names.flatMap((name) => [`feedback.${name}.count`, `feedback.${name}.mean`])],
      ...items.map((item) => [
        item.key,
        ...columns.map((column) => item[column]),
        ...names.flatMap((name) => [rated(item, name)?.count ?? 0, rated(item, name)?.mean]),
      ]),
    ]);
  }
  if (items.length === 0) return print("There are no turns in this period.");
  const rowOf = (key: string, sums: UsageTotal): string[] => [
    key,
    ...figures.map((column) => figure(sums[column])),
    dollars(sums.costUsd),
    ...names.map((name) => rated(sums, name)?.mean.toFixed(2) ?? ""),
  ];
  const head = [groupBy, ...Object.values(FIGURES), "Cost", ...names];
  const rows = [head, ...items.map((item) => rowOf(item.key ?? "(none)", item)), rowOf("Total", total)];
  print(table(rows, [...head.keys()].slice(1)));
  if (total.unpricedCalls > 0) {
    note(
      `The cost leaves out ${counted(total.unpricedCalls, "call")} with no known price. Give prices under "models" in the definition.`,
    );
  }
}

async function advice(options: RemoteOptions & Output & AdviceQuery): Promise<void> {
  const { app, agent, limit } = options;
  const { items } = await (await connect(options)).getAdvice(app, { agent, limit });
  if (options.json) return printJson({ items });
  if (options.csv) {
    const columns = ["code", "agent", "savedTokens", "savedUsd", "turns", "message"] as const;
    return printCsv([columns, ...items.map((item) => columns.map((column) => item[column]))]);
  }
  if (items.length === 0) return print("The recent turns show nothing to change.");
  const rows = items.map(({ code, agent, turns, savedTokens, savedUsd }) => [
    code,
    agent ?? "(none)",
    figure(turns),
    figure(savedTokens),
    savedUsd === undefined ? "" : dollars(savedUsd),
  ]);
  const [head, ...lines] = table([["Advice", "Agent", "Turns", "Tokens", "Saves"], ...rows], [2, 3, 4]).split(
    "\n",
  );
  print([head, ...items.map(({ message }, at) => `${lines[at]}\n  ${oneLine(message)}`)].join("\n"));
}

async function printCsv(rows: readonly (readonly unknown[])[]): Promise<void> {
  const { stringify } = await import("csv-stringify/sync");
  // Only text is guarded, so that a negative figure stays a number. Quotes keep a ";" from starting a cell.
  const csv = stringify([...rows], {
    cast: { string: (value) => ({ value, escape_formulas: true, quoted: !/^[\w.-]*$/.test(value) }) },
  });
  if (process.stdout.isTTY) print(csv.trimEnd());
  else process.stdout.write(csv);
}
