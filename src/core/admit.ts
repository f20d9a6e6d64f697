import type { Pausable } from "../base/pace.js";
import { defectFrom, type Issue } from "./defect.js";
import type { Ambient, Scope } from "./definition.js";
import { isObject, type JsonObject } from "../base/json.js";

/** The gate that every turn passes first. What it answers holds no private value. */
export function* admit(ambient: Ambient | undefined, scope: JsonObject | undefined): Pausable<Scope> {
  const checked = ambient?.check?.(scope ?? {}) ?? { value: scope ?? {} };
  yield;
  const issues = "issues" in checked ? under("/scope", checked.issues) : [];
  if (ambient?.check && scope === undefined) {
    const missing = { path: "/scope", message: "Send a scope that matches the app's ambient schema." };
    throw defectFrom("ambient-invalid", "The scope is missing.", [missing, ...issues]);
  }
  if ("issues" in checked) {
    throw defectFrom("ambient-invalid", "The scope does not match the app's ambient schema.", issues);
  }
  return (ambient?.private ?? []).reduce<unknown>(mask, checked.value) as Scope;
}

export function under(path: string, issues: readonly Issue[]): Issue[] {
  return issues.map((issue) => ({ path: path + issue.path, message: issue.message }));
}

function mask(value: unknown, keys: readonly string[]): unknown {
  const [key, ...rest] = keys;
  if (key === undefined) return value !== undefined && value !== null && value !== false && value !== "";
  if (Array.isArray(value)) return value.map((item) => mask(item, keys));
  if (!isObject(value)) return value;
  return { ...value, [key]: mask(Object.hasOwn(value, key) ? value[key] : undefined, rest) };
}
