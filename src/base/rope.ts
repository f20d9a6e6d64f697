import { hash } from "node:crypto";
import { isObject, type JsonObject, parseExact, RawJson, stringifyExact } from "./json.js";

/**
 * JSON text in parts. A reply is a rope joined, and its record is the same rope with each piece replaced by a
 * reference, so a window reads back byte for byte without being rendered again.
 */
export type Rope = readonly Part[];
export type Part = string | Piece | Run | Text | Quoted;

/** The first letter of a ref. */
export const KIND = { fixed: "f", own: "o", branch: "b" } as const;

const REF_CHARS = 17;
const COMMA = 0x2c;

export function refOf(kind: string, content: string): string {
  return kind + hash("sha256", content, "base64url").slice(0, REF_CHARS);
}

/** JSON text that is stored once. A `fixed` piece holds nothing of a user's, and is shared by the whole app. */
export class Piece {
  /** Stored with it: what it was rendered from, so that another process need not render it again. */
  origin?: string;
  private encoded?: Buffer;
  private bare?: Buffer;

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

  /** As UTF-8, after the separator that its list has. */
  bytes(separator: Run["separator"] = ""): Uint8Array {
    if (!this.encoded) {
      // Not from the shared pool, of which a cached piece would keep a whole slab alive.
      this.encoded = Buffer.allocUnsafeSlow(1 + Buffer.byteLength(this.json));
      this.encoded[0] = COMMA;
      this.encoded.write(this.json, 1);
    }
    return separator === "," ? this.encoded : (this.bare ??= this.encoded.subarray(1));
  }
}

/** Items of a list, and their JSON without the brackets. */
export class ListPiece extends Piece {
  constructor(
    private known: readonly unknown[] | undefined,
    json: string,
    fixed = false,
    ref?: string,
  ) {
    super(json, fixed, ref);
  }

  /** Those of a piece that was read from a store are parsed when they are asked for. */
  get items(): readonly unknown[] {
    return (this.known ??= parseExact(`[${this.json}]`) as unknown[]);
  }
}

const NO_ITEMS = new ListPiece([], "");

export function listPiece(items: readonly unknown[], fixed = false): ListPiece {
  return items.length === 0 ? NO_ITEMS : new ListPiece(items, stringifyExact(items).slice(1, -1), fixed);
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
  private known?: string;

  /** Without `source`, as for one that was read from a store, its value is decoded from the rope. */
  constructor(
    readonly rope: Rope,
    private readonly source?: () => string,
  ) {}

  get value(): string {
    return (this.known ??= this.source?.() ?? [...stringsOf(this)].join(""));
  }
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

// A value may hold the classes below, a `Text` or a `Quoted`, wherever its JSON has been written already.

/** A value of which only the JSON is at hand. */
export class Written {
  constructor(readonly rope: Rope) {}
}

/** Stands in an array for several of its items. */
export class Items {
  constructor(readonly pieces: readonly ListPiece[]) {}
}

/** The items of an array, as one entry of it or none. */
export function itemsOf(pieces: readonly ListPiece[]): Items[] {
  const present = pieces.filter(({ json }) => json !== "");
  return present.length === 0 ? [] : [new Items(present)];
}

/** An object that has members, and can be given more. Its `rope` lacks the closing brace. */
export class OpenObject {
  constructor(
    readonly rope: Rope,
    readonly value?: object,
    readonly added: object = {},
  ) {}

  with(members: object): OpenObject {
    return new OpenObject(this.rope, this.value, Object.assign({}, this.added, members));
  }
}

export function openObject(value: object, rope: Rope = [JSON.stringify(value)]): OpenObject {
  return new OpenObject(rope.with(-1, (rope.at(-1) as string).slice(0, -1)), value);
}

/**
 * Serialises a small value. Each long string in it becomes a piece, so it is stored once wherever it stands.
 * One that is the value of a `known` text becomes that text.
 */
export function ropeOf(value: unknown, known: readonly Text[] = []): Rope {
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
  const addMembers = (members: object, opening: string): void => {
    for (const key of Object.keys(members)) {
      const member = (members as JsonObject)[key];
      if (member === undefined) continue;
      literal += `${opening}"${escape(key)}":`;
      opening = ",";
      write(member);
    }
    literal += opening === "{" ? "{}" : "}";
  };
  const write = (member: unknown): void => {
    if (typeof member === "string") {
      addString(known.find((text) => text.value === member) ?? partOf(escape(member)));
    } else if (member instanceof Text) {
      addString(member);
    } else if (member instanceof Quoted) {
      add(member);
    } else if (member instanceof Written) {
      member.rope.forEach(add);
    } else if (member instanceof Items) {
      const [first, second] = member.pieces;
      add(first && !second ? first : new Run(member.pieces, ","));
    } else if (member instanceof OpenObject) {
      member.rope.forEach(add);
      addMembers(member.added, ",");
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
      addMembers(member, "{");
    } else {
      literal += JSON.stringify(member);
    }
  };
  write(value);
  if (literal !== "") rope.push(literal);
  return rope;
}
