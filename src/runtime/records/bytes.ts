import { join, Piece, type Rope, Run, Text } from "./rope.js";

/** A rope as UTF-8. Pieces remember their bytes, so a reply is mostly copied and not encoded. */
export function bytesOf(rope: Rope): Buffer {
  const segments: (string | Buffer)[] = [];
  collect(rope, segments);

  let length = 0;
  for (const segment of segments)
    length += typeof segment === "string" ? Buffer.byteLength(segment) : segment.length;
  const bytes = Buffer.allocUnsafe(length);
  let at = 0;
  for (const segment of segments) {
    if (typeof segment !== "string") {
      bytes.set(segment, at);
      at += segment.length;
    } else {
      at += bytes.write(segment, at);
    }
  }
  return bytes;
}

const COMMA = Buffer.from(",");

function collect(rope: Rope, segments: (string | Buffer)[]): void {
  for (const part of rope) {
    if (part instanceof Piece) {
      segments.push(part.bytes);
    } else if (part instanceof Text) {
      collect(part.rope, segments);
    } else if (part instanceof Run) {
      part.pieces.forEach((piece, index) => {
        if (index > 0 && part.separator === ",") segments.push(COMMA);
        segments.push(piece.bytes);
      });
    } else {
      const text = typeof part === "string" ? part : join([part]);
      const last = segments.at(-1);
      if (typeof last === "string") segments[segments.length - 1] = last + text;
      else segments.push(text);
    }
  }
}
