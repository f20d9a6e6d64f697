import { hash } from "node:crypto";
import { canonicalJson, isObject, parseExact, stringifyExact } from "../base/json.js";
import type { Pausable } from "../base/pace.js";

export function isVersion(name: string): boolean {
  return /^[0-9a-f]{16}$/.test(name);
}

/**
 * The version is the hash of the content, with all keys sorted. `data` is read back from `json`: it is what
 * any replica would load, and shares nothing with the caller.
 */
export function* storedForm(definition: unknown): Pausable<{ version: string; json: string; data: unknown }> {
  const { json, sorted, data } = yield* write(definition, 2);
  yield;
  return { version: hash("sha256", sorted).slice(0, 16), json, data };
}

/** Pauses after each member down to `depth`: each agent, tool and skill. */
function* write(value: unknown, depth: number): Pausable<{ json: string; sorted: string; data: unknown }> {
  if (depth === 0 || !isObject(value)) {
    const json = stringifyExact(value);
    const data = parseExact(json);
    yield;
    return { json, sorted: canonicalJson(data), data };
  }
  const members = [];
  for (const [key, member] of Object.entries(value)) {
    if (member !== undefined) members.push({ key, ...(yield* write(member, depth - 1)) });
  }
  const byKey = members.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  return {
    json: `{${members.map(({ key, json }) => `${JSON.stringify(key)}:${json}`).join(",")}}`,
    sorted: `{${byKey.map(({ key, sorted }) => `${JSON.stringify(key)}:${sorted}`).join(",")}}`,
    data: Object.fromEntries(members.map(({ key, data }) => [key, data])),
  };
}
