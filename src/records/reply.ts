import { paced, type Pausable } from "../base/pace.js";
import { join, Piece, type Rope, Run, Text } from "../base/rope.js";

/** JSON for a caller, which stays in its pieces until it is asked for as text or as bytes. */
export class Reply {
  constructor(private readonly rope: Rope) {}

  get json(): string {
    return join(this.rope);
  }

  /** As UTF-8. Pieces remember their bytes, so a reply is mostly copied and not encoded. */
  toBytes(): Buffer | Promise<Buffer> {
    return paced(encode(this.rope));
  }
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
