import type { SectionReceipt } from "../../../schemas/receipt.js";
import type {
  Edit,
  HistoryChange,
  ReplayedTurn,
  SectionChange,
  SettingChange,
  ToolChange,
  TurnDiff,
} from "../../../schemas/replay.js";
import type { Section, Turn } from "../../../schemas/turn.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import { readJson } from "../../request/read-json.js";
import { paced, type Pausable } from "../../base/pace.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { readOpening } from "../turns/index.js";
import { diffWords } from "./word-diff.js";

/** For all the texts of one diff together. */
const WORD_DIFF_MS = 50;

/** The opening of a turn, recorded or assembled again. It may hold `RawJson`. */
export type Window = ReplayedTurn;
type Tool = Turn["tools"][number];
type DiffText = (before: string, after: string) => Edit[];

export async function parseWindow(json: string): Promise<Window> {
  return (await readJson(json)) as Window;
}

/** How the turn `id` differs from the turn `against`. */
export async function diffTurns(
  runtime: Runtime,
  id: string,
  against: string,
  call?: Call,
): Promise<TurnDiff> {
  const after = await parseWindow(await readOpening(runtime, id, call));
  const before = await parseWindow(await readOpening(runtime, against, call));
  return diffWindows(before, after);
}

export function diffWindows(before: Window, after: Window): TurnDiff | Promise<TurnDiff> {
  const deadline = performance.now() + WORD_DIFF_MS;
  return paced(compareWindows(before, after, (old, text) => diffWords(old, text, deadline)));
}

/** Without `diffText`, says what differs and not how. */
export function* compareWindows(before: Window, after: Window, diffText?: DiffText): Pausable<TurnDiff> {
  const sections = pairUp(before.sections, after.sections, ({ id }) => id).map(([id, old, now]) =>
    compareSection(id, old, now, diffText),
  );
  const tools = pairUp(before.tools, after.tools, ({ name }) => name).map(([name, old, now]) =>
    compareTool(name, old, now, diffText),
  );
  const settings = compareSettings(before, after);
  const partsDiffer = [...sections, ...tools].some(({ change }) => change !== "unchanged");
  yield;
  const sent = whatIsSent(before);
  yield;
  const sentDiffers = sent !== whatIsSent(after);
  yield;
  const history = compareHistory(before, after);
  return {
    before: { id: before.id, version: before.version, inputTokens: before.receipt.inputTokens },
    after: { id: after.id, version: after.version, inputTokens: after.receipt.inputTokens },
    changed: sentDiffers || partsDiffer || history.changed,
    tokenDelta: after.receipt.inputTokens - before.receipt.inputTokens,
    sections,
    tools,
    // A body's past messages are in its provider's shape. They are what is left when all else is the same.
    history: {
      ...history,
      changed: history.changed || (sentDiffers && !partsDiffer && settings.length === 0),
    },
    settings,
  };
}

/** The items of `after` in order, with each that only `before` has just after the one that it followed. */
function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
): [key: string, before?: Item, after?: Item][] {
  const old = new Map(before.map((item) => [keyOf(item), item]));
  const now = new Map(after.map((item) => [keyOf(item), item]));
  const keys: string[] = [];
  const removedAfter = new Map<string, string[]>();
  let removed = keys;
  for (const key of old.keys()) {
    if (now.has(key)) removedAfter.set(key, (removed = []));
    else removed.push(key);
  }
  for (const key of now.keys()) keys.push(key, ...(removedAfter.get(key) ?? []));
  return keys.map((key) => [key, old.get(key), now.get(key)]);
}

function compareSection(id: string, before?: Section, after?: Section, diffText?: DiffText): SectionChange {
  const [old, text] = [before?.text ?? "", after?.text ?? ""];
  return {
    id,
    change: nameChange(before, after, old !== text || before?.fit !== after?.fit),
    tokenDelta: (after?.usedTokens ?? 0) - (before?.usedTokens ?? 0),
    before: before && withoutText(before),
    after: after && withoutText(after),
    edits: old === text ? undefined : diffText?.(old, text),
  };
}

function withoutText({ text: _text, ...receipt }: Section): SectionReceipt {
  return receipt;
}

function compareTool(name: string, before?: Tool, after?: Tool, diffText?: DiffText): ToolChange {
  const [old, text] = [describeTool(before), describeTool(after)];
  return {
    name,
    change: nameChange(before, after, old !== text),
    edits: old === text ? undefined : diffText?.(old, text),
  };
}

function describeTool(tool?: Tool): string {
  return tool ? `${tool.description}\n${stringifyExact(tool.inputSchema)}` : "";
}

function nameChange(before: unknown, after: unknown, differs: boolean): SectionChange["change"] {
  if (!before) return "added";
  if (!after) return "removed";
  return differs ? "changed" : "unchanged";
}

function compareHistory(before: Window, after: Window): HistoryChange {
  const [old, now] = [before.receipt, after.receipt];
  const tokenDelta = pastTokens(after) - pastTokens(before);
  const countedAlike = before.model === after.model && old.calibration === now.calibration;
  const changed =
    old.history.kept !== now.history.kept ||
    old.history.dropped !== now.history.dropped ||
    (countedAlike && tokenDelta !== 0) ||
    transcriptOf(before)?.text !== transcriptOf(after)?.text ||
    stringifyExact(before.history ?? []) !== stringifyExact(after.history ?? []);
  return { changed, tokenDelta, before: old.history, after: now.history };
}

function transcriptOf(window: Window): Section | undefined {
  return window.sections.find(({ id }) => id === "conversation");
}

function pastTokens(window: Window): number {
  return window.receipt.spend.history || (transcriptOf(window)?.usedTokens ?? 0);
}

function compareSettings(before: Window, after: Window): SettingChange[] {
  const [old, now] = [settingsOf(before, after), settingsOf(after, before)];
  return Object.entries(old)
    .map(([name, value]) => ({ name, before: value ?? null, after: now[name] ?? null }))
    .filter((setting) => setting.before !== setting.after);
}

function settingsOf(window: Window, other: Window): Record<string, string | undefined> {
  const sectionIds = ({ sections }: Window) => sections.map(({ id }) => id);
  const toolNames = ({ tools }: Window) => tools.map(({ name }) => name);
  return {
    format: window.format,
    model: window.model,
    layout: window.context === undefined ? "system" : "cache",
    limitTokens: String(window.receipt.limitTokens),
    sectionOrder: orderOfShared(sectionIds(window), sectionIds(other)),
    toolOrder: orderOfShared(toolNames(window), toolNames(other)),
  };
}

function orderOfShared(names: readonly string[], others: readonly string[]): string {
  const shared = new Set(others);
  return names.filter((name) => shared.has(name)).join(", ");
}

function whatIsSent(window: Window): string {
  const { model, system, brief, attachments, tools, history, context, requestJson } = window;
  const request = requestJson === undefined ? window.request : parseExact(requestJson);
  return stringifyExact({ model, system, brief, attachments, tools, history, context, request });
}
