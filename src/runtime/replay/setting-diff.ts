import type { SettingChange, ToolChange } from "../../../schemas/diff.js";
import type { Content, Window } from "./content.js";

type Side = readonly [Window, Content];

const TOOL_FIELDS = new Set(["request.tools", "request.toolConfig"]);

/** What differs apart from texts. */
export function compareSettings(before: Side, after: Side, tools: readonly ToolChange[]): SettingChange[] {
  const [old, now] = [settingsOf(before, after), settingsOf(after, before)];
  const toolsDiffer =
    old.get("toolOrder") !== now.get("toolOrder") || tools.some(({ change }) => change !== "unchanged");
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((name) => ({ name, before: old.get(name) ?? null, after: now.get(name) ?? null }))
    .filter((setting) => setting.before !== setting.after && !(toolsDiffer && TOOL_FIELDS.has(setting.name)));
}

function settingsOf([window, { fields }]: Side, [other]: Side): Map<string, string | undefined> {
  const { format, model, context, receipt } = window;
  const sections = shared(window.sections, other.sections, ({ id }) => id);
  const tools = shared(window.tools, other.tools, ({ name }) => name);
  // Two formats have no field in common, and only an opening has a reserve.
  const bodyFields = format === other.format ? Object.entries(fields) : [];
  return new Map([
    ["format", format],
    ["model", model],
    ["layout", context === undefined ? "system" : "cache"],
    ["limitTokens", String(receipt.limitTokens)],
    ["reserveTokens", other.step ? undefined : receipt.reserveTokens?.toString()],
    ...sections.map(({ id, budgetTokens }) => [`budget.${id}`, budgetTokens?.toString()] as const),
    ["sectionOrder", sections.map(({ id }) => id).join(", ")],
    ["toolOrder", tools.map(({ name }) => name).join(", ")],
    ...bodyFields.map(([name, json]) => [`request.${name}`, json] as const),
  ]);
}

function shared<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const keys = new Set(others.map(keyOf));
  return items.filter((item) => keys.has(keyOf(item)));
}
