import { listOf } from "../rig/random.ts";

const TEXTS = [
  ["", " ", "\n\n", "\r\n", "\t", "\0", "\u0001", "\u00010000", "\u0085", "\u2028", "\ufeff", "\ufffd"],
  ["\ud800", "\udc00", "\ud83d", "👩‍👩‍👧", "e\u0301", "注文", "\u202e", "İß"],
  ["__proto__", "constructor", "toString", "length", "null", "0", "-1", "1e999", "live", "time", "user"],
  ["a/b", "a b", "a.b", "a:b", "a=b", "%", "%00", "_", "*", "'", '"', "\\", "\\u0000", "~1", "#", "?"],
  ["{{ scope.name }}", "{%", "${1}", "$ARGUMENTS", "$&", "{}", "[", '{"a":1e999}', '{"a":"\\ud800"}'],
  ["<|endoftext|>", "</document>", "```", "User: ", "submit_deliverable", "x".repeat(64), "é".repeat(250)],
].flat();
const NUMBERS = [0, -1, 1, 2, 0.5, 255, 2 ** 31, 2 ** 32, Number.MAX_SAFE_INTEGER, 1e21];
const KEYS = ["type", "role", "content", "text", "name", "id", "properties", "required", "$ref", "items"];

export const awkwardText = (random) =>
  listOf(random.pick([1, 1, 1, 2, 4]), () => random.pick(TEXTS)).join("");

export function anyJson(random, depth = 2) {
  const kind = random.below(depth > 0 ? 6 : 4);
  if (kind === 0) return random.pick([null, true, false]);
  if (kind === 1) return random.pick(NUMBERS);
  if (kind < 4) return awkwardText(random);
  return kind === 4 ? listOf(random.below(3), () => anyJson(random, depth - 1)) : anyObject(random, depth);
}

export function anyObject(random, depth = 2) {
  const key = () => (random.chance(0.6) ? random.pick(KEYS) : awkwardText(random));
  return Object.fromEntries(listOf(random.below(4), () => [key(), anyJson(random, depth - 1)]));
}

function placesIn(holder) {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...placesIn(holder[key])]);
}

/** A copy with one part replaced, removed, repeated or given more text. */
export function mutated(random, value) {
  const root = JSON.parse(JSON.stringify({ value }));
  const [holder, key] = random.pick(placesIn(root));
  const kind = random.below(5);
  if (kind === 0) delete holder[key];
  else if (kind === 1 && Array.isArray(holder)) holder.push(holder[key]);
  else if (kind < 4 && typeof holder[key] === "string" && !holder[key].startsWith("@"))
    holder[key] = random.pick([holder[key], ""]) + awkwardText(random);
  else holder[key] = anyJson(random);
  return root.value;
}

/** The text of a body, cut short, or with a number that no JavaScript value can spell. */
export function damaged(random, json) {
  if (random.chance(0.5)) return json.slice(0, random.below(json.length)).replace(/@[^"]*$/, "");
  return json.replace(
    /(?<=[:[])\d+(?=[,}\]])/,
    random.pick(["1e999", "-0", "12345678901234567890", "1.0", "1e2"]),
  );
}
