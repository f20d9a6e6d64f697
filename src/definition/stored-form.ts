import { hash } from "node:crypto";
import type { Pausable } from "../base/pace.js";
import { isObject, parseExact, stringifyExact } from "../base/json.js";
import { canonical } from "./values.js";

export interface StoredForm {
  /** The hash of the content, with all keys sorted. */
  readonly version: string;
  readonly json: string;
  /** Read back from `json`: what any replica would load, sharing nothing with the caller. */
  readonly data: unknown;
}

const VERSION_LENGTH = 16;

export function isVersion(name: string): boolean {
  return name.length === VERSION_LENGTH && /^[0-9a-f]+$/.test(name);
}

export function* storedForm(definition: unknown): Pausable<StoredForm> {
  const { json, sorted, data } = yield* write(definition, 2);
  yield;
  return { version: hash("sha256", sorted).slice(0, VERSION_LENGTH), json, data };
}

/** Pauses after each member down to `depth`: each agent, tool and skill. */
function* write(value: unknown, depth: number): Pausable<{ json: string; sorted: string; data: unknown }> {
  if (depth === 0 || !isObject(value)) {
    const json = stringifyExact(value);
    const data = parseExact(json);
    yield;
    return { json, sorted: canonical(data), data };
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
