import { isObject, parseExact, RawJson } from "./json.js";
import { type Pausable, paced } from "./pace.js";
import { Items, join, OpenObject, Piece, Quoted, type Rope, ropeOf, Run, Text, Written } from "./rope.js";

/** A value that holds ropes. It is put together only when it is asked for: as text, as bytes or as plain data. */
export class LazyJson<Value = unknown> {
  constructor(readonly value: Value) {}

  get json(): string {
    return join(ropeOf(this.value));
  }

  /** As UTF-8. Pieces remember their bytes, so most are copied and not encoded. */
  toBytes(): Promise<Buffer> {
    return paced(encode(ropeOf(this.value)));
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

type Segment = string | Piece;

const BYTES_A_SLICE = 256 * 1024;

function* encode(rope: Rope): Pausable<Buffer> {
  const segments: Segment[] = [];
  collect(rope, segments);

  let [length, pausedAt] = [0, 0];
  for (const segment of segments) {
    length += typeof segment === "string" ? Buffer.byteLength(segment) : segment.bytes.length;
    if (length - pausedAt < BYTES_A_SLICE) continue;
    pausedAt = length;
    yield;
  }
  const bytes = Buffer.allocUnsafe(length);
  let at = (pausedAt = 0);
  for (const segment of segments) {
    if (typeof segment !== "string") {
      bytes.set(segment.bytes, at);
      at += segment.bytes.length;
    } else {
      at += bytes.write(segment, at);
    }
    if (at - pausedAt < BYTES_A_SLICE) continue;
    pausedAt = at;
    yield;
  }
  return bytes;
}

const COMMA = new Piece(",");

function collect(rope: Rope, segments: Segment[]): void {
  for (const part of rope) {
    if (part instanceof Piece) {
      segments.push(part);
    } else if (part instanceof Text) {
      collect(part.rope, segments);
    } else if (part instanceof Run) {
      part.pieces.forEach((piece, index) => {
        if (index > 0 && part.separator === ",") segments.push(COMMA);
        segments.push(piece);
      });
    } else {
      const text = typeof part === "string" ? part : join([part]);
      const last = segments.at(-1);
      if (typeof last === "string") segments[segments.length - 1] = last + text;
      else segments.push(text);
    }
  }
}
