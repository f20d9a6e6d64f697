import type {
  DiffQuery,
  Edit,
  HistoryChange,
  SectionChange,
  ToolChange,
  TurnDiff,
} from "../../../schemas/diff.js";
import type { SectionReceipt } from "../../../schemas/receipt.js";
import type { Section, Turn } from "../../../schemas/turn.js";
import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import { paced, type Pausable } from "../../base/pace.js";
import { readJson } from "../../request/read-json.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { readStep } from "../turns/index.js";
import { bodyOf, contentOf, type Window } from "./content.js";
import { compareAttachments, compareMessages, sameMessages } from "./message-diff.js";
import { compareSettings } from "./setting-diff.js";
import { diffWords } from "./word-diff.js";

/** For all the texts of one diff together. */
const WORD_DIFF_STEPS = 500_000;

type Tool = Turn["tools"][number];
type DiffText = (before: string, after: string) => Edit[];

export async function readWindow(runtime: Runtime, id: string, step = 0, call?: Call): Promise<Window> {
  return (await readJson((await readStep(runtime, id, step, call)).json)) as Window;
}

/** How a window of the turn `id` differs from one of the turn `against`. */
export async function diffTurns(
  runtime: Runtime,
  id: string,
  query: DiffQuery,
  call?: Call,
): Promise<TurnDiff> {
  const after = await readWindow(runtime, id, query.step, call);
  return diffWindows(await readWindow(runtime, query.against, query.againstStep, call), after);
}

/** `inBrief`, it says which sections and tools differ, and not how. */
export function diffWindows(before: Window, after: Window, { inBrief = false } = {}): Promise<TurnDiff> {
  return paced(compareWindows(before, after, inBrief));
}

function* compareWindows(before: Window, after: Window, inBrief: boolean): Pausable<TurnDiff> {
  const effort = { steps: WORD_DIFF_STEPS };
  const diffText: DiffText | undefined = inBrief ? undefined : (old, text) => diffWords(old, text, effort);
  const sections = pairUp(before.sections, after.sections, ({ id }) => id).map(([id, old, now]) =>
    compareSection(id, old, now, diffText),
  );
  const tools = pairUp(before.tools, after.tools, ({ name }) => name).map(([name, old, now]) =>
    compareTool(name, old, now, diffText),
  );
  yield;
  const [old, oldBytes] = [contentOf(before), printOfSent(before)];
  yield;
  const [now, newBytes] = [contentOf(after), printOfSent(after)];
  yield;
  const history = compareHistory(before, after, sameMessages(old.history, now.history));
  const attachments = compareAttachments(old.attachments, now.attachments, effort);
  const messages = inBrief
    ? []
    : [
        ...(yield* compareMessages("history", old.history, now.history, effort)),
        ...(yield* compareMessages("loop", old.loop, now.loop, effort)),
      ];
  const settings = compareSettings([before, old], [after, now], tools);
  const partsDiffer =
    history.changed ||
    [...sections, ...tools, ...attachments].some(({ change }) => change !== "unchanged") ||
    !sameMessages(old.loop, now.loop);
  // What is left when all else is the same: call ids, reasoning, signatures or cache marks.
  if (oldBytes !== newBytes && !partsDiffer && settings.length === 0)
    settings.push({ name: "encoding", before: oldBytes, after: newBytes });
  return {
    before: headOf(before),
    after: headOf(after),
    changed: partsDiffer || oldBytes !== newBytes,
    tokenDelta: after.receipt.inputTokens - before.receipt.inputTokens,
    sections,
    tools,
    history,
    messages,
    attachments,
    settings,
  };
}

function headOf({ id, version, step = 0, receipt }: Window): TurnDiff["before"] {
  return { id, version, step, inputTokens: receipt.inputTokens };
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
  if (!tool) return "";
  const { name: _name, description, inputSchema, ...flags } = tool;
  const lines = [
    description,
    stringifyExact(inputSchema),
    ...Object.entries(flags).map((flag) => flag.join(": ")),
  ];
  return lines.join("\n");
}

function nameChange(before: unknown, after: unknown, differs: boolean): SectionChange["change"] {
  if (!before) return "added";
  if (!after) return "removed";
  return differs ? "changed" : "unchanged";
}

/** Token counts say nothing here: calibration and rounding move them while the messages stay. */
function compareHistory(before: Window, after: Window, holdsSameMessages: boolean): HistoryChange {
  const [old, now] = [before.receipt.history, after.receipt.history];
  const changed =
    !holdsSameMessages ||
    old.kept !== now.kept ||
    old.dropped !== now.dropped ||
    transcriptOf(before)?.text !== transcriptOf(after)?.text;
  return { changed, tokenDelta: pastTokens(after) - pastTokens(before), before: old, after: now };
}

function transcriptOf(window: Window): Section | undefined {
  return window.sections.find(({ id }) => id === "conversation");
}

function pastTokens(window: Window): number {
  return window.receipt.spend.history || (transcriptOf(window)?.usedTokens ?? 0);
}

function printOfSent(window: Window): string {
  const { model, system, brief, attachments, tools, history, context, loop } = window;
  const request = bodyOf(window);
  return fingerprint(
    stringifyExact({ model, system, brief, attachments, tools, history, context, loop, request }),
  );
}
