import type { Chunk, Passage } from "../core/passage.js";
import type { Section } from "../core/section.js";
import { escape, join, type Part, partOf, Piece, Run, Text } from "../base/rope.js";
import { fingerprint } from "../base/fingerprint.js";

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

function partsOf({ chunks, listing }: Passage): Part[] {
  const partsFor = (some: readonly Chunk[]): Part[] =>
    some
      .filter(({ text }) => text !== "")
      .map((chunk) => (chunk.fixed ? pieceOf(chunk) : partOf(escape(chunk.text))));
  if (!listing) return partsFor(chunks);
  const items = new Run(chunks.slice(1, -1).map(pieceOf), "");
  return [...partsFor(chunks.slice(0, 1)), items, ...partsFor(chunks.slice(-1))];
}

export function pieceOf(chunk: Chunk): Piece {
  let piece = pieces.get(chunk);
  if (!piece) pieces.set(chunk, (piece = new Piece(escape(chunk.text), chunk.fixed)));
  return piece;
}

/** A transcript grows at its end, so it is compared exchange by exchange and has no print of its own. */
export function printOf(id: string, text: Text): string {
  return id === "conversation" ? "" : fingerprint(join([text]));
}
