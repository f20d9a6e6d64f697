import { hash } from "node:crypto";
import { isObject, RawJson } from "./json.js";

/**
 * JSON text in parts. A reply is a rope joined, and its record is the same rope with each piece replaced by a
 * reference, so a window reads back byte for byte without being rendered again.
 */
export type Rope = readonly Part[];
export type Part = string | Piece | Run | Text | Quoted;

/** The first letter of a ref. */
export const KIND = { fixed: "f", own: "o", branch: "b" } as const;

const REF_CHARS = 17;

export function refOf(kind: string, content: string): string {
  return kind + hash("sha256", content, "base64url").slice(0, REF_CHARS);
}

/** JSON text that is stored once. A `fixed` piece holds nothing of a user's, and is shared by the whole app. */
export class Piece {
  private encoded?: Buffer;

  constructor(
    readonly json: string,
    readonly fixed = false,
    private knownRef?: string,
  ) {}

  get ref(): string {
    return (this.knownRef ??= refOf(this.fixed ? KIND.fixed : KIND.own, this.json));
  }

  /** Hashes it now, for a caller that can take breaks between pieces. Packing a window cannot. */
  named(): this {
    this.knownRef = this.ref;
    return this;
  }

  get bytes(): Buffer {
    if (!this.encoded) {
      // Not from the shared pool, of which a cached piece would keep a whole slab alive.
      this.encoded = Buffer.allocUnsafeSlow(Buffer.byteLength(this.json));
      this.encoded.write(this.json);
    }
    return this.encoded;
  }
}

/** A list of pieces, of any length. It is stored as a tree whose branches the next window can share. */
export class Run {
  constructor(
    readonly pieces: readonly Piece[],
    readonly separator: "" | ",",
  ) {}
}

/** The inside of a JSON string that stands in several places of one record. */
export class Text {
  joined?: string;

  constructor(readonly rope: Rope) {}
}

/** JSON that is itself written as a JSON string. */
export class Quoted {
  constructor(readonly rope: Rope) {}
}

export function join(rope: Rope): string {
  let json = "";
  for (const part of rope) {
    if (typeof part === "string") json += part;
    else if (part instanceof Piece) json += part.json;
    else if (part instanceof Text) json += part.joined ??= join(part.rope);
    else if (part instanceof Run) json += part.pieces.map((piece) => piece.json).join(part.separator);
    else json += JSON.stringify(join(part.rope));
  }
  return json;
}

// Below this, a reference and a row cost about as much as repeating the text.
const SHORTEST_PIECE = 256;

export function partOf(json: string): string | Piece {
  return json.length < SHORTEST_PIECE ? json : new Piece(json);
}

// oxlint-disable-next-line no-control-regex -- these are what JSON escapes
const MAY_NEED_ESCAPES = /["\\\u0000-\u001f\ud800-\udfff]/;

/** The inside of a JSON string. */
export function escape(text: string): string {
  if (!MAY_NEED_ESCAPES.test(text)) return text;
  return JSON.stringify(text).slice(1, -1);
}

/** The string that a text stands for, a part at a time. No part ends inside an escape. */
export function* stringsOf({ rope }: Text): Iterable<string> {
  for (const part of rope) {
    for (const leaf of part instanceof Run ? part.pieces : [part])
      yield JSON.parse(`"${join([leaf])}"`) as string;
  }
}

/** Stands in a value for a rope: a whole JSON value or, in an array, several items. */
export class Spliced extends RawJson {
  constructor(readonly rope: Rope) {
    super("");
  }
}

/** The items of an array, as one entry of it or none. */
export function itemsOf(pieces: readonly Piece[]): Spliced[] {
  const present = pieces.filter(({ json }) => json !== "");
  return present.length === 0 ? [] : [new Spliced(present.length === 1 ? present : [new Run(present, ",")])];
}

/** Strings whose ropes are already made. */
export type KnownTexts = readonly (readonly [value: string, text: Text])[];

/** Serialises a small value. Each long string in it becomes a piece, so it is stored once wherever it stands. */
export function ropeOf(value: unknown, known: KnownTexts = []): Rope {
  const rope: Part[] = [];
  let literal = "";
  const add = (part: Part): void => {
    if (typeof part === "string") {
      literal += part;
    } else {
      if (literal !== "") rope.push(literal);
      rope.push(part);
      literal = "";
    }
  };
  const addString = (inside: Part): void => {
    literal += '"';
    add(inside);
    literal += '"';
  };
  const write = (member: unknown): void => {
    if (typeof member === "string") {
      addString(knownAs(member, known) ?? partOf(escape(member)));
    } else if (member instanceof Text) {
      addString(member);
    } else if (member instanceof Spliced) {
      member.rope.forEach(add);
    } else if (member instanceof RawJson) {
      add(partOf(member.json));
    } else if (Array.isArray(member)) {
      literal += "[";
      member.forEach((item, index) => {
        if (index > 0) literal += ",";
        write(item ?? null);
      });
      literal += "]";
    } else if (isObject(member)) {
      let opening = "{";
      for (const key of Object.keys(member)) {
        if (member[key] === undefined) continue;
        literal += `${opening}"${escape(key)}":`;
        opening = ",";
        write(member[key]);
      }
      literal += opening === "{" ? "{}" : "}";
    } else {
      literal += JSON.stringify(member);
    }
  };
  write(value);
  if (literal !== "") rope.push(literal);
  return rope;
}

function knownAs(value: string, known: KnownTexts): Text | undefined {
  for (const entry of known) if (entry[0] === value) return entry[1];
  return undefined;
}
