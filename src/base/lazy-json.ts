import { isObject, parseExact, RawJson } from "./json.js";
import { type Pausable, paced } from "./pace.js";
import { Items, join, OpenObject, Piece, Quoted, type Rope, ropeOf, Run, Text, Written } from "./rope.js";

/** A value that holds ropes. It is put together only when it is asked for: as text, as bytes or as plain data. */
export class LazyJson<Value = unknown> {
  #parts?: Promise<Uint8Array[]>;

  constructor(readonly value: Value) {}

  get json(): string {
    return join(ropeOf(this.value));
  }

  /** As UTF-8. A large value comes in parts: pieces remember their bytes, so most are neither encoded nor copied. */
  toParts(): Promise<Uint8Array[]> {
    return (this.#parts ??= paced(partsOf(ropeOf(this.value))));
  }

  async toBytes(): Promise<Buffer> {
    return joinSegments(await paced(encode(ropeOf(this.value))));
  }

  /** A copy that equals `parseExact(json)`. Only what has no value at hand is parsed. */
  toData(): unknown {
    return dataOf(this.value);
  }
}

function dataOf(value: unknown): unknown {
  if (value instanceof Text) return value.value;
  if (value instanceof Quoted) return join(value.rope);
  if (value instanceof Written) return parseExact(join(value.rope));
  if (value instanceof RawJson) return parseExact(value.json);
  if (value instanceof OpenObject) {
    const start = value.value ?? new Written([...value.rope, "}"]);
    return { ...(dataOf(start) as object), ...(dataOf(value.added) as object) };
  }
  if (Array.isArray(value)) {
    const items = value.flatMap((item: unknown) =>
      item instanceof Items ? item.pieces.flatMap((piece) => piece.items) : [item],
    );
    return items.map((item) => dataOf(item ?? null));
  }
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([key, member]) => [key, dataOf(member)]));
}

type Segment = string | Uint8Array;

function lengthOf(segments: readonly Segment[]): number {
  return segments.reduce(
    (sum, each) => sum + (typeof each === "string" ? Buffer.byteLength(each) : each.length),
    0,
  );
}

function joinSegments(segments: readonly Segment[], length = lengthOf(segments)): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let at = 0;
  for (const segment of segments) {
    if (typeof segment !== "string") bytes.set(segment, at);
    at += typeof segment === "string" ? bytes.write(segment, at) : segment.length;
  }
  return bytes;
}

// A buffer this large for each reply would bring on a full collection every few dozen turns.
const LARGEST_COPY = 128 * 1024;
// Writing more one by one would hold up other requests.
const MOST_PARTS = 4096;

function* partsOf(rope: Rope): Pausable<Uint8Array[]> {
  const segments = yield* encode(rope);
  const length = lengthOf(segments);
  if (length <= LARGEST_COPY || segments.length > MOST_PARTS) return [joinSegments(segments, length)];
  return segments.map((segment) => (typeof segment === "string" ? Buffer.from(segment) : segment));
}

const PIECES_A_SLICE = 64;
const LONG_PIECE = 8192;

function* encode(rope: Rope, segments: Segment[] = []): Pausable<Segment[]> {
  for (const part of rope) {
    if (part instanceof Piece) {
      segments.push(part.bytes());
      if (part.json.length > LONG_PIECE) yield;
    } else if (part instanceof Text) {
      yield* encode(part.rope, segments);
    } else if (part instanceof Run) {
      let count = 0;
      for (const piece of part.pieces) {
        segments.push(piece.bytes(count === 0 ? "" : part.separator));
        if (++count % PIECES_A_SLICE === 0 || piece.json.length > LONG_PIECE) yield;
      }
    } else {
      const text = typeof part === "string" ? part : join([part]);
      const last = segments.at(-1);
      if (typeof last === "string") segments[segments.length - 1] = last + text;
      else segments.push(text);
    }
  }
  return segments;
}
