export type JsonObject = Readonly<Record<string, unknown>>;

/**
 * JSON text that is written out as it is. It carries what a JavaScript value would change: a 64-bit
 * number, or the order of an object's numeric keys.
 */
export class RawJson {
  constructor(readonly json: string) {}

  /** `JSON.stringify` would write the wrapper in place of the value, so it is stopped. */
  toJSON(): never {
    throw HOLDS_RAW_JSON;
  }
}

// Made once: `stringifyExact` meets it at every tool call, and taking a stack trace costs more than the rest.
const HOLDS_RAW_JSON = new TypeError("This value holds exact JSON text. Serialise it with stringifyExact.");

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof RawJson);
}

/** `JSON.stringify`, with each `RawJson` written as it is. */
export function stringifyExact(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error === HOLDS_RAW_JSON) return write(value, Object.keys);
    throw error;
  }
}

/** JSON text that is the same for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return write(value, (object) => Object.keys(object).sort());
}

/** `stringifyExact`, laid out for people to read. */
export function indentedJson(value: unknown): string {
  return write(value, Object.keys, "\n");
}

function write(value: unknown, keysOf: (object: object) => string[], newline = ""): string {
  if (value instanceof RawJson) return value.json;
  if (!isObject(value) && !Array.isArray(value)) return JSON.stringify(value);
  const inner = newline && `${newline}  `;
  const members = isObject(value)
    ? keysOf(value)
        .filter((key) => value[key] !== undefined)
        .map((key) => `${JSON.stringify(key)}:${newline && " "}${write(value[key], keysOf, inner)}`)
    : value.map((item) => write(item ?? null, keysOf, inner));
  const inside = members.length === 0 ? "" : inner + members.join(`,${inner}`) + newline;
  return isObject(value) ? `{${inside}}` : `[${inside}]`;
}

/** About the length of a value as JSON or, with `perCharacter` 0, its number of values. It stops past `most`. */
export function jsonSize(value: unknown, most: number, perCharacter = 1): number {
  let size = 1;
  const pending = [value];
  while (pending.length > 0 && size <= most) {
    const next = pending.pop();
    if (typeof next === "string") size += next.length * perCharacter;
    else if (Array.isArray(next)) {
      size += next.length;
      if (size <= most) for (const item of next) pending.push(item);
    } else if (isObject(next)) {
      for (const key of Object.keys(next)) {
        size += 1 + key.length * perCharacter;
        if (size > most) break;
        pending.push(next[key]);
      }
    }
  }
  return size;
}

/** `JSON.parse`, except that a number which JavaScript would round becomes a `RawJson`. */
export function parseExact(text: string): unknown {
  const value: unknown = JSON.parse(text);
  const inexact = holdsNumber(value) && MAY_BE_INEXACT.test(text) ? findInexactNumbers(text) : [];
  if (inexact.length === 0) return value;

  // The same text, parsed again with those numbers in quotes, differs from the first exactly there.
  let quoted = "";
  let from = 0;
  for (const [start, end] of inexact) {
    quoted += `${text.slice(from, start)}"${text.slice(start, end)}"`;
    from = end;
  }
  return restoreNumbers(value, JSON.parse(quoted + text.slice(from)));
}

// A conversation is all strings, and looking at its values is far quicker than searching its text.
function holdsNumber(root: unknown): boolean {
  const pending = [[root] as object];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const member of (Array.isArray(next) ? next : Object.values(next)) as unknown[]) {
      if (typeof member === "number") return true;
      if (typeof member === "object" && member !== null) pending.push(member);
    }
  }
  return false;
}

const MAY_BE_INEXACT = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;

function findInexactNumbers(json: string): [number, number][] {
  const found: [number, number][] = [];
  const token = /"|-?\d[\d.eE+-]*/g;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    if (match[0] === '"') token.lastIndex = endOfString(json, match.index);
    else if (!survivesParsing(match[0])) found.push([match.index, token.lastIndex]);
  }
  return found;
}

function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); ; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

// Up to 17 digits of a fraction are how other languages print the very same double.
const DIGITS_OF_A_DOUBLE = 17;

function survivesParsing(literal: string): boolean {
  if (literal.length < 16 && !/e/i.test(literal)) return true;
  const number = Number(literal);
  if (!Number.isFinite(number)) return false;
  const digits = significantDigits(literal);
  if (/^-?\d+$/.test(literal)) return String(number) === literal;
  return number === 0 ? digits === 0 : digits <= DIGITS_OF_A_DOUBLE;
}

function significantDigits(literal: string): number {
  const digits = literal.replace(/e.*/i, "").replace(/\D/g, "").replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end;
}

function restoreNumbers(value: unknown, quoted: unknown): unknown {
  const root = { value };
  const pending: [Record<string, unknown>, JsonObject][] = [[root, { value: quoted }]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [plain, twin] = pair;
    for (const [key, member] of Object.entries(plain)) {
      const other = twin[key];
      if (typeof member === "number" && typeof other === "string") plain[key] = new RawJson(other);
      else if (typeof member === "object" && member !== null) {
        pending.push([member as Record<string, unknown>, other as JsonObject]);
      }
    }
  }
  return root.value;
}
