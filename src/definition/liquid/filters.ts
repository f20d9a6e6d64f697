import { filters as builtIn, toValue, type Context, type FilterImplOptions } from "liquidjs";
import { isObject, RawJson } from "../../base/json.js";
import { meterOf } from "./meter.js";

type Filter = (this: { context: Context }, value: unknown, ...args: unknown[]) => unknown;

/** Filters that take a variable's name and an expression, both in quotes. */
export function takesExpression(filter: string): boolean {
  return filter.endsWith("_exp");
}

export function isDateFilter(filter: string): boolean {
  return filter === "date" || filter.startsWith("date_to_");
}

const ON_LISTS = new Set(
  `array_to_sentence_string compact concat default find find_index first group_by has join last map pop push
   reject reverse shift size slice sort sort_natural sum uniq unshift where`.split(/\s+/),
);
const JOINING = new Set(["join", "array_to_sentence_string"]);

const json: Filter = function (value, indent) {
  const text = meterOf(this.context).json(toValue(value));
  if (typeof indent !== "number") return text;
  try {
    return JSON.stringify(toValue(value) ?? null, null, indent);
  } catch {
    // It holds an exact number, which matters more than the layout.
    return text;
  }
};

const REPLACED: Readonly<Record<string, Filter>> = { json, jsonify: json, inspect: json, raw: (v) => v };

/** liquidjs's filters: repeatable, metered, and never showing a value as `[object Object]`. */
export function safeFilters(): [string, FilterImplOptions][] {
  return Object.entries(builtIn)
    .filter(([name]) => name !== "sample")
    .map(([name, filter]) => [name, REPLACED[name] ?? guard(name, filter as Filter)]);
}

function guard(name: string, filter: Filter): Filter {
  const onLists = ON_LISTS.has(name) || takesExpression(name);
  return function (given, ...args) {
    const meter = meterOf(this.context);
    meter.read([given, args]);
    const value: unknown = toValue(given);
    if (isDateFilter(name)) {
      const instant = instantOf(value);
      return instant === undefined ? value : filter.call(this, instant, ...args);
    }
    if (JOINING.has(name)) {
      const items: unknown[] = Array.isArray(value) ? value : [value ?? ""];
      return filter.call(
        this,
        items.map((item) => meter.print(item)),
        ...args,
      );
    }
    if (onLists) return filter.call(this, value instanceof RawJson ? value.json : value, ...args);
    const asText = (operand: unknown): unknown =>
      isObject(operand) || Array.isArray(operand) || operand instanceof RawJson
        ? meter.print(operand)
        : operand;
    return filter.call(this, asText(value), ...args.map((arg) => asText(toValue(arg))));
  };
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

// Any other text, "now" among it, would be read by the server's clock or in the server's time zone.
function instantOf(value: unknown): string | number | undefined {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return undefined;
  if (/^\d{1,12}$/.test(value)) return Number(value);
  const [, day, time = "00:00", zone = "Z"] = ISO_TIME.exec(value) ?? [];
  return day && `${day}T${time}${zone}`;
}
