import { readFile } from "node:fs/promises";
import { type RecordedTurn, TurnRequest } from "../../schemas/turn.js";
import { isObject, parseExact } from "../base/json.js";
import { Findings } from "../base/findings.js";
import type { Place } from "../definition/folder/place.js";
import { textOf } from "../definition/folder/text.js";
import { parseRequest } from "../request/parse-request.js";
import { openTurn, readTurn } from "../runtime/turns/index.js";
import { withScratchRuntime } from "./scratch-runtime.js";
import { acceptFolder } from "./folder.js";
import { note, oneLine, print, printJson } from "./terminal.js";
import { describeSectionTexts, describeWindow } from "./window-table.js";

type Text = "agent" | "brief" | "args" | "useSkills" | "format" | "model" | "layout" | "now" | "timeZone";
/** Each is still its text, or `@file`. */
type Json = "scope" | "state" | "history" | "request";

export interface TurnOptions extends Partial<Record<Text | Json, string>> {
  readonly contextTokens?: number;
  readonly outputTokens?: number;
  readonly text?: boolean;
  readonly json?: boolean;
}

const APP = "default";

export async function runTurn(dir: string, options: TurnOptions): Promise<void> {
  const body = await bodyFrom(options);
  await withScratchRuntime(async (runtime) => {
    await acceptFolder(dir, (definition) => runtime.versions.register(APP, definition));
    const opened = await openTurn(runtime, parseRequest(TurnRequest, body, runtime.limits));
    if (options.json) return printJson(parseExact(opened.json));

    const turn = parseExact((await readTurn(runtime, opened.id)).json) as RecordedTurn;
    if (options.text) print(describeSectionTexts(turn));
    print(describeWindow(turn));
    const agents = [...(await runtime.versions.resolve(APP)).definition.agents.keys()];
    if (turn.agent === null && agents.length > 0) {
      note(oneLine(`This window has no agent. Choose one with --agent: ${agents.join(", ")}.`));
    }
  });
}

async function bodyFrom(options: TurnOptions): Promise<unknown> {
  const { agent, brief, args, format, model, layout, now, timeZone, contextTokens, outputTokens } = options;
  const base = (await readJson("--request", options.request)) ?? {};
  if (!isObject(base)) throw new Error("--request must be a JSON object.");
  const budget = given({ contextTokens, outputTokens });
  return {
    brief: "Hello",
    ...base,
    ...given({ agent, brief, args, format, model, layout, now, timeZone }),
    ...given({
      scope: await readJson("--scope", options.scope),
      state: await readJson("--state", options.state),
      history: await readJson("--history", options.history),
      useSkills: options.useSkills?.split(",").map((name) => name.trim()),
    }),
    ...(Object.keys(budget).length > 0 && { budget: { ...(base.budget as object), ...budget } }),
    // A body copied from a real call names what only that server has.
    app: APP,
    version: undefined,
    dryRun: undefined,
  };
}

function given(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

async function readJson(flag: string, value: string | undefined): Promise<unknown> {
  if (value === undefined) return undefined;
  const text = value.startsWith("@") ? await readText(value.slice(1)) : value;
  try {
    return parseExact(text);
  } catch (error) {
    const advice = text === value ? ` Put it in single quotes, or in a file: ${flag} @file.json` : "";
    throw new Error(`${flag} is not valid JSON: ${(error as Error).message}.${advice}`, { cause: error });
  }
}

async function readText(file: string): Promise<string> {
  const findings = new Findings<Place>();
  const text = textOf(await readFile(file), file, findings);
  const said = [...findings.faults, ...findings.warnings]
    .map(({ message }) => `${file}: ${message}`)
    .join(" ");
  if (text === undefined) throw new Error(said);
  if (said) note(oneLine(`warning: ${said}`));
  return text;
}
