import { randomUUID } from "node:crypto";
import { isObject } from "../base/json.js";
import { fingerprint } from "../base/fingerprint.js";
import { Defect } from "../core/defect.js";
import type { Limits } from "../core/limits.js";
import { longestList } from "./longest-list.js";
import { readBytes } from "./read-body.js";
import type { JsonLimits } from "./read-json.js";

/** A list of messages as it was sent, and as it was read. */
export interface KnownHistory {
  readonly bytes: Buffer;
  readonly ends: readonly number[];
  readonly messages: readonly unknown[];
}

interface Histories {
  get(key: string): KnownHistory | undefined;
  set(key: string, history: KnownHistory, bytes: number): void;
}

/** How one route's bodies hold a conversation. */
export interface HistoryForm {
  /** Where the messages may stand. */
  readonly paths: readonly (readonly string[])[];
  /** What the sender's subject has sent before, given the body without its messages. */
  historiesOf(rest: unknown): Histories | undefined;
  /** Must judge each message on its own, and the rest of the body whatever the messages are. */
  check?(body: unknown): Promise<unknown>;
}

// A shorter list is soon parsed. This much of its start tells one owner's conversations apart.
const SHORTEST_LIST = 16 * 1024;
// Finding the list cannot pause.
const LONGEST_BODY = 4_000_000;
// The bytes, the messages, and what later steps keep for as long as those live.
const BYTES_KEPT_A_BYTE = 6;

/** Stands in for the messages, to show which field they are. No caller can know it. */
const MARK = randomUUID();

/**
 * Reads a UTF-8 body whose messages start as an earlier body's did, without parsing or checking those again: they
 * come back as the same objects. It refuses nothing. Undefined means that the body must be read in the usual way.
 */
export async function readKnownHistory(bytes: Buffer, form: HistoryForm, limits: Limits & JsonLimits) {
  // A body has no more values than bytes, so the limit on values holds without counting.
  if (bytes.length < SHORTEST_LIST || bytes.length > Math.min(LONGEST_BODY, limits.jsonValues))
    return undefined;
  const { start, ends } = longestList(bytes);
  const list = bytes.subarray(start, start + (ends.at(-1) ?? 0));
  if (list.length < SHORTEST_LIST || ends.length > limits.messages) return undefined;
  const readWith = (items: Buffer) =>
    readBytes(Buffer.concat([bytes.subarray(0, start), items, bytes.subarray(start + list.length)]), limits);

  try {
    const rest = await readWith(Buffer.from(`"${MARK}"`));
    const path = form.paths.find((each) => listAt(rest, each)?.[0] === MARK);
    const histories = path && form.historiesOf(rest);
    if (!histories) return undefined;

    const key = fingerprint(path.join() + list.toString("latin1", 0, SHORTEST_LIST));
    const known = histories.get(key);
    const repeated = known?.messages.slice(0, countRepeated(list, ends, known)) ?? [];
    const unchecked = await readWith(list.subarray((ends[repeated.length - 1] ?? -1) + 1));
    const body = form.check ? await form.check(unchecked) : unchecked;
    const messages = listAt(body, path);
    // A comma with no message after it would otherwise pass.
    if (messages?.length !== ends.length - repeated.length) return undefined;

    for (const message of [...repeated, ...messages.splice(0)]) messages.push(message);
    histories.set(key, { bytes: list, ends, messages }, bytes.length * BYTES_KEPT_A_BYTE);
    return body;
  } catch (error) {
    if (error instanceof Defect) return undefined;
    throw error;
  }
}

function listAt(body: unknown, path: readonly string[]): unknown[] | undefined {
  const found = path.reduce((value, key) => (isObject(value) ? value[key] : undefined), body);
  return Array.isArray(found) ? found : undefined;
}

/** How many of the first messages are, byte for byte, those of `known`. */
function countRepeated(list: Buffer, ends: readonly number[], known: KnownHistory): number {
  let [same, most] = [0, Math.min(ends.length, known.ends.length)];
  while (same < most) {
    const count = Math.ceil((same + most) / 2);
    const [from, to] = [ends[same - 1] ?? 0, ends[count - 1]];
    if (to === known.ends[count - 1] && list.compare(known.bytes, from, to, from, to) === 0) same = count;
    else most = count - 1;
  }
  return same;
}
