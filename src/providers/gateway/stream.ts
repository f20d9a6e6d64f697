import type { JsonObject } from "../../base/json.js";
import { withoutNulls } from "../members.js";
import type { Field } from "../read/field.js";

/** A part of a response that is still growing. */
export type Growing = Record<string, unknown>;

/** `before` with what `delta` says. The texts under `joined` run on; any other member replaces the earlier one. */
export function grown(
  before: JsonObject | undefined,
  delta: JsonObject,
  joined: readonly string[] = [],
): Growing {
  const given = Object.entries(delta).filter(
    ([key, value]) => value != null && (value !== "" || !before?.[key]),
  );
  const changes = given.map(([key, value]) => {
    const start = before?.[key];
    return [
      key,
      joined.includes(key) && typeof start === "string" && typeof value === "string" ? start + value : value,
    ];
  });
  return { ...before, ...Object.fromEntries(changes) };
}

/** The members that an object gives, where it is there. */
export function membersOf(field: Field): JsonObject {
  return withoutNulls(field.optional?.object() ?? {});
}

/** The first of several alternatives, which an event may list in any order. */
export function firstChoice(choices: Field): Field | undefined {
  return choices.list().find((choice) => (choice.at("index").value ?? 0) === 0);
}
