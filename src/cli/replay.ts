import { type Command, InvalidArgumentError } from "commander";
import type { ReplayItem } from "../../schemas/replay.js";
import type { Client } from "../client/index.js";
import { Defect } from "../core/defect.js";
import type { JsonObject } from "../base/json.js";
import { EXIT_FAILED } from "./failure.js";
import { connect, flag, remoteCommand, type RemoteOptions } from "./options.js";
import { findFailures, type Gate, parseGrowth } from "./replay-gate.js";
import { describeReplay, tally } from "./replay-report.js";
import { counted, note, print, printJson } from "./terminal.js";

interface ReplayOptions extends RemoteOptions, Gate {
  readonly agent?: string;
  readonly since?: string;
  readonly baseline?: string;
  readonly limit: number;
  readonly json?: boolean;
}

const DEFAULT_LIMIT = 1000;
const TURNS_A_PAGE = 100;

export function replayCommand(): Command {
  return remoteCommand("replay")
    .description("show what a folder would change in a server's recorded turns")
    .addOption(flag("--agent <id>", "only this agent's turns"))
    .addOption(flag("--since <time>", "only turns from this RFC 3339 time on"))
    .addOption(
      flag("--limit <turns>", 'the newest so many, or "all"').argParser(parseLimit).default(DEFAULT_LIMIT),
    )
    .addOption(flag("--baseline <label>", "compare with this label or version, not with the records"))
    .addOption(
      flag("--max-growth <size>", "fail if any turn grows by more: tokens (200) or a share (5%)").argParser(
        parseGrowth,
      ),
    )
    .addOption(flag("--fail-on-cuts", "fail if any turn would lose text that it kept"))
    .addOption(flag("--json", "print the whole report as JSON"))
    .action(replay);
}

function parseLimit(text: string): number {
  if (text === "all") return Infinity;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of turns from 1 up, or "all".');
}

async function replay(dir: string, options: ReplayOptions): Promise<void> {
  const { acceptFolder, dataOnly } = await import("./folder.js");
  const client = await connect(options);
  const { version, warnings, items, nextCursor } = await acceptFolder(dir, (definition) =>
    replayPages(client, dataOnly(definition), options).catch(pointIntoDefinition),
  );
  const failures = findFailures(items, options);
  const report = {
    app: options.app,
    version,
    warnings,
    ...tally(items),
    passed: failures.length === 0,
    failures,
    items,
    nextCursor,
  };
  if (options.json) printJson(report);
  else print(describeReplay(report));
  if (!report.passed) process.exitCode = EXIT_FAILED;
}

async function replayPages(client: Client, definition: JsonObject, options: ReplayOptions) {
  const { app, agent, since, baseline, limit } = options;
  const items: ReplayItem[] = [];
  for (let cursor: string | undefined; ;) {
    const wanted = Math.min(TURNS_A_PAGE, limit - items.length);
    const page = await client
      .replay(app, { definition, baseline, agent, since, cursor, limit: wanted })
      .page();
    items.push(...page.items);
    const { version, warnings, nextCursor } = page;
    if (items.length > 0)
      note(`Replayed ${counted(items.length, "turn")}${nextCursor && items.length < limit ? "…" : "."}`);
    if (nextCursor === null || items.length >= limit) return { version, warnings, items, nextCursor };
    cursor = nextCursor;
  }
}

/** The server points into the request. The folder knows its files and lines by pointers into the definition. */
function pointIntoDefinition(error: unknown): never {
  if (!(error instanceof Defect) || error.defect !== "definition-invalid") throw error;
  const issues = error.issues.map(({ path, message }) => ({
    path: path.replace(/^\/definition/, ""),
    message,
  }));
  throw new Defect(error.defect, error.detail, { issues });
}
