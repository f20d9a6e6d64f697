import { fingerprint } from "../../base/fingerprint.js";
import { escape, join, type Part, partOf, Piece, Run, Text } from "../../base/rope.js";
import type { Block } from "../../core/blocks.js";
import { BREAK, type Chunk, type Passage } from "../../core/passage.js";
import type { Section } from "../../core/section.js";

/** A section with its text serialised. */
export interface RenderedSection extends Section {
  readonly text: Text;
  readonly print: string;
}

export interface RenderedBlock extends Block<RenderedSection> {
  readonly text: Text;
}

const pieces = new WeakMap<Chunk, Piece>();
/** Of the passages that many turns have. */
const sharedTexts = new WeakMap<Passage, Pick<RenderedSection, "text" | "print">>();

export function renderSection(section: Section | RenderedSection): RenderedSection {
  if ("text" in section) return section;
  const { kind, passage, receipt } = section;
  const isShared =
    kind === "sys.time" || (passage.chunks.length > 0 && passage.chunks.every(({ fixed }) => fixed));
  let rendered = isShared ? sharedTexts.get(passage) : undefined;
  if (!rendered) {
    rendered = withText(section, new Text(partsOf(passage), () => passage.text));
    if (isShared) sharedTexts.set(passage, rendered);
  }
  return { kind, passage, receipt, text: rendered.text, print: rendered.print };
}

/** A transcript grows at its end, so it is compared exchange by exchange and has no print of its own. Nor has the brief. */
export function withText({ kind, passage, receipt }: Section, text: Text): RenderedSection {
  return {
    kind,
    passage,
    receipt,
    text,
    print: kind === "conversation" || kind === "user" ? "" : fingerprint(join([text])),
  };
}

const ESCAPED_BREAK = escape(BREAK);

export function renderBlock({ place, members }: Block<RenderedSection>): RenderedBlock {
  const rope: Part[] = [];
  for (const { text } of members) {
    if (rope.length > 0) rope.push(ESCAPED_BREAK);
    rope.push(text);
  }
  const value = (): string =>
    members.reduce((all, { passage }, n) => all + (n === 0 ? "" : BREAK) + passage.text, "");
  return { place, members, text: new Text(rope, value) };
}

function partsOf({ chunks, listing }: Passage): Part[] {
  const partsFor = (some: readonly Chunk[]): Part[] =>
    some
      .filter(({ text }) => text !== "")
      .map((chunk) => (chunk.fixed ? pieceOf(chunk) : partOf(escape(chunk.text))));
  if (!listing) return partsFor(chunks);
  const items = new Run(
    chunks.slice(1, -1).map((chunk) => pieceOf(chunk)),
    "",
  );
  return [...partsFor(chunks.slice(0, 1)), items, ...partsFor(chunks.slice(-1))];
}

/** The same piece each time. `stored` saves making it. */
export function pieceOf(chunk: Chunk, stored?: Piece): Piece {
  let piece = pieces.get(chunk);
  if (!piece) pieces.set(chunk, (piece = stored ?? new Piece(escape(chunk.text), chunk.fixed)));
  return piece;
}
