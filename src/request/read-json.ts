import { Defect, figure } from "../core/defect.js";
import { parseExact } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import { tooDeep, tooLarge } from "./parse-request.js";
import { paced, type Pausable } from "../base/pace.js";

const SLICE_CHARS = 128 * 1024;

/**
 * Bytes alone do not bound the cost of JSON: `{}` takes twenty times its size in memory, and listing an
 * object's keys cannot pause.
 */
export interface JsonLimits extends Pick<Limits, "nestingDepth"> {
  /** Values of any kind in one text. */
  readonly jsonValues: number;
  /** Keys of one object. */
  readonly objectKeys: number;
}

const NO_LIMITS: JsonLimits = { nestingDepth: Infinity, jsonValues: Infinity, objectKeys: Infinity };
const OWN_CHARS_AT_ONCE = 1024 * 1024;

/** `parseExact`, in slices where the text is long. JSON that the service wrote itself needs no limits. */
export async function readJson(text: string, limits?: JsonLimits): Promise<unknown> {
  const atOnce = limits ? Math.min(SLICE_CHARS, limits.jsonValues, limits.objectKeys) : OWN_CHARS_AT_ONCE;
  return text.length <= atOnce ? parseSlice(text) : paced(parseInSlices(text, limits ?? NO_LIMITS));
}

function parseSlice(text: string, offset?: number): unknown {
  try {
    return parseExact(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // A position in a slice would mislead.
    throw notJson(
      offset === undefined ? error.message : error.message.replace(/ at position .*/s, ""),
      offset,
    );
  }
}

function notJson(why: string, offset?: number): Defect {
  const where = offset === undefined ? "" : `, at or after character ${figure(offset)}`;
  return new Defect("request-invalid", `The body is not valid JSON${where}: ${why.toWellFormed()}.`);
}

/** A list or object whose end has not been reached. */
interface Open {
  readonly isList: boolean;
  readonly start: number;
  /** Where the members that have not been parsed begin. */
  from: number;
  /** Where the latest member begins. */
  member: number;
  /** The members that have been parsed. Absent while it may yet be parsed whole, along with its parent. */
  value?: unknown[] | Record<string, unknown>;
  /** The latest member has been taken already, so only white space may follow. */
  taken: boolean;
  commas: number;
}

const [QUOTE, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('",[]{}');

/**
 * `JSON.parse` cannot pause, and takes seconds over millions of small values. This only finds the commas at
 * which a long list or object can be parted. `JSON.parse` still reads every member.
 */
export function* parseInSlices(
  text: string,
  limits: JsonLimits,
  sliceChars = SLICE_CHARS,
): Pausable<unknown> {
  const scanner = new Scanner(text, limits, sliceChars);
  while (scanner.advance()) yield;
  return scanner.result();
}

class Scanner {
  readonly #root: Open = { isList: true, start: -1, from: 0, member: 0, taken: false, commas: 0 };
  readonly #parents: Open[] = [];
  #open = this.#root;
  #at = 0;
  #values = 0;
  #inString = false;

  constructor(
    private readonly text: string,
    private readonly limits: JsonLimits,
    private readonly sliceChars: number,
  ) {}

  /** Reads one slice. False once there are no more. */
  advance(): boolean {
    const { text } = this;
    const end = Math.min(text.length, this.#at + this.sliceChars);
    let [at, inString] = [this.#at, this.#inString];
    for (; at < end; at++) {
      const char = text.charCodeAt(at);
      if (char === QUOTE) inString = !inString;
      else if (inString) at = lastOfRun(text, at);
      else if (char === COMMA) this.#comma(at);
      else if (char === OPEN_LIST || char === OPEN_OBJECT) this.#enter(at, char === OPEN_LIST);
      else if (char === CLOSE_LIST || char === CLOSE_OBJECT) this.#leave(at, char === CLOSE_LIST);
    }
    [this.#at, this.#inString] = [at, inString];
    return at < text.length;
  }

  result(): unknown {
    if (this.#parents.length > 0 || this.#inString) throw notJson("it ends early", this.text.length);
    this.#take(this.#root, this.text.length);
    return (this.#root.value as unknown[])[0];
  }

  #comma(at: number): void {
    const open = this.#open;
    if (open === this.#root) throw notJson("a comma follows the value", at);
    this.#countValue();
    if (++open.commas >= this.limits.objectKeys && !open.isList)
      throw this.#past("objectKeys", "An object has more keys");
    if (open.taken || at - open.from >= this.sliceChars) this.#take(open, at);
    open.member = at + 1;
  }

  #enter(at: number, isList: boolean): void {
    if (this.#parents.length >= this.limits.nestingDepth) throw tooDeep(this.limits);
    if (this.#open.taken) throw notJson("a comma is missing", at);
    this.#countValue();
    this.#parents.push(this.#open);
    this.#open = { isList, start: at, from: at + 1, member: at + 1, taken: false, commas: 0 };
  }

  #leave(at: number, isList: boolean): void {
    const [child, parent] = [this.#open, this.#parents.pop()];
    if (!parent || child.isList !== isList) throw notJson("a bracket matches nothing", at);
    this.#open = parent;
    if (!child.value) return;

    this.#take(child, at);
    // The parent is parsed up to here with a null in the child's place, which the child then takes.
    this.#take(parent, child.start, "null");
    const key = Array.isArray(parent.value)
      ? parent.value.length - 1
      : Object.keys(JSON.parse(`{${this.text.slice(parent.member, child.start)}null}`) as object)[0];
    define(parent.value as object, key as string | number, child.value);
    [parent.from, parent.taken] = [at + 1, true];
  }

  /** A value follows each comma and each opening bracket. */
  #countValue(): void {
    if (++this.#values > this.limits.jsonValues) throw this.#past("jsonValues", "The body has more values");
  }

  #past(limit: keyof JsonLimits, what: string): Defect {
    return tooLarge(limit, `${what} than the limit ${limit}, ${figure(this.limits[limit])}.`);
  }

  /** Parses the members of `open` that end at `end`. */
  #take(open: Open, end: number, last = ""): void {
    const members = this.text.slice(open.from, end) + last;
    const blank = !/[^ \t\r\n]/.test(members);
    if (blank !== open.taken) throw notJson(blank ? "a value is missing" : "a comma is missing", open.from);
    const parsed = parseSlice(open.isList ? `[${members}]` : `{${members}}`, open.from) as Open["value"] & {};
    if (!open.value) open.value = parsed;
    else if (Array.isArray(open.value)) for (const item of parsed as unknown[]) open.value.push(item);
    else for (const [key, item] of Object.entries(parsed)) define(open.value, key, item);
    [open.from, open.taken] = [end + 1, false];
  }
}

// Bounded, so that one match neither takes long nor overflows the engine's stack.
const INSIDE_A_STRING = /(?:[^"\\]{1,256}|\\[^]){1,256}/y;

/** The last character of a stretch of a string that holds no closing quote. It may lie a little past the slice. */
function lastOfRun(text: string, at: number): number {
  INSIDE_A_STRING.lastIndex = at;
  return INSIDE_A_STRING.test(text) ? INSIDE_A_STRING.lastIndex - 1 : at;
}

// Assigning to `__proto__` would set the prototype.
function define(target: object, key: string | number, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
}
