import type { Chunk, Passage } from "../../core/passage.js";
import type { Section } from "../../core/section.js";
import { escape, type Part, partOf, Piece, Run, Text } from "../records/rope.js";
import { fingerprint, FINGERPRINT_CHARS } from "./fingerprint.js";

/** A section with its text serialised. */
export interface WrittenSection extends Section {
  readonly text: Text;
  readonly print: string;
}

const pieces = new WeakMap<Chunk, Piece>();
const fixedTexts = new WeakMap<Passage, { readonly text: Text; readonly print: string }>();

export function writeSection({ passage, receipt }: Section): WrittenSection {
  const isFixed = passage.chunks.length > 0 && passage.chunks.every(({ fixed }) => fixed);
  let written = isFixed ? fixedTexts.get(passage) : undefined;
  if (!written) {
    const text = new Text(partsOf(passage));
    written = { text, print: printOf(receipt.id, text) };
    if (isFixed) fixedTexts.set(passage, written);
  }
  return { passage, receipt, text: written.text, print: written.print };
}

function partsOf({ chunks, isListing }: Passage): Part[] {
  const partsFor = (some: readonly Chunk[]): Part[] =>
    some
      .filter(({ text }) => text !== "")
      .map((chunk) => (chunk.fixed ? pieceOf(chunk) : partOf(escape(chunk.text))));
  if (!isListing) return partsFor(chunks);
  const items = new Run(chunks.slice(1, -1).map(pieceOf), "");
  return [...partsFor(chunks.slice(0, 1)), items, ...partsFor(chunks.slice(-1))];
}

function pieceOf(chunk: Chunk): Piece {
  let piece = pieces.get(chunk);
  if (!piece) pieces.set(chunk, (piece = new Piece(escape(chunk.text), chunk.fixed)));
  return piece;
}

/** One fingerprint for a section, but one an exchange for a transcript, since that grows at its end. */
export function printOf(id: string, { rope }: Text): string {
  const printPart = (part: Part): string => {
    if (part instanceof Run) return part.pieces.map(({ ref }) => ref.slice(-FINGERPRINT_CHARS)).join("");
    return part instanceof Piece ? part.ref : typeof part === "string" ? part : "";
  };
  if (id === "conversation") return rope.map((part) => (part instanceof Run ? printPart(part) : "")).join("");
  return fingerprint(rope.map(printPart).join(""));
}
