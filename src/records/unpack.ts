import type { Message } from "../core/message.js";
import { readJson } from "../request/read-json.js";
import { type Chunk, Passage } from "../core/passage.js";
import type { SectionReceipt } from "../core/receipt.js";
import { kindOf } from "../core/section-kinds.js";
import { type RenderedSection, withText } from "../window/render/section.js";
import { notFound } from "../core/not-found.js";
import type { StoredPiece, StoredWindow, TurnHead, TurnStore } from "../store/store.js";
import { letOthersRun, type Pausable, paced } from "../base/pace.js";
import type { Packed } from "./pack.js";
import { join, KIND, type Part, Piece, Quoted, type Rope, Run, stringsOf, Text } from "../base/rope.js";
import { parseRecord, type WindowRecord } from "./window-record.js";

const PIECES_A_READ = { first: 64, most: 512 };
const CHARS_A_READ = 1024 * 1024;

/** The pieces of one turn that have been read so far. Its windows share most of them. */
export class Shelf {
  private readonly pieces = new Map<string, StoredPiece>();

  constructor(
    private readonly store: TurnStore,
    private readonly turn: TurnHead,
  ) {}

  /** Reads the pieces, and all that lie under them. */
  async load(refs: readonly string[]): Promise<void> {
    const wanted = [...new Set(refs)].filter((ref) => !this.pieces.has(ref));
    if (wanted.length === 0) return;
    const found: StoredPiece[] = [];
    // A piece may be a line or a megabyte, so each read is sized by the one before.
    for (let [at, size] = [0, PIECES_A_READ.first]; at < wanted.length;) {
      if (at > 0) await letOthersRun();
      const read = await this.store.readPieces(this.turn, wanted.slice(at, (at += size)));
      found.push(...read);
      const chars = read.reduce((sum, piece) => sum + ("json" in piece ? piece.json.length : 0), 1);
      size = Math.min(PIECES_A_READ.most, Math.ceil((size * CHARS_A_READ) / chars));
    }
    // Pieces go only with the last window that leads to them, so the turn was deleted meanwhile.
    if (found.length < wanted.length) throw notFound("turn", this.turn.id);
    await this.load(found.flatMap((piece) => ("children" in piece ? piece.children : [])));
    for (const piece of found) this.pieces.set(piece.ref, piece);
  }

  /** All that have been read. */
  all(): Iterable<StoredPiece> {
    return this.pieces.values();
  }

  leavesOf(ref: string): Piece[] {
    const piece = this.pieces.get(ref);
    if (!piece) throw new Error(`Piece ${ref} of turn ${this.turn.id} was used before it was read.`);
    if ("children" in piece) return piece.children.flatMap((child) => this.leavesOf(child));
    return [new Piece(piece.json, ref.startsWith(KIND.fixed), ref)];
  }
}

/** A stored window, whose ropes are read when they are asked for. */
export class RecordedWindow {
  readonly record: WindowRecord;
  private readonly texts = new Map<number, Text>();

  constructor(
    readonly stored: StoredWindow,
    private readonly shelf: Shelf,
  ) {
    this.record = parseRecord(stored);
  }

  async read(packed: Packed): Promise<Rope> {
    await this.shelf.load(this.refsIn(packed));
    return this.unpack(packed);
  }

  async parse<Value>(packed: Packed): Promise<Value> {
    return (await readJson(join(await this.read(packed)))) as Value;
  }

  /** Those that a step added. */
  messages(): Promise<Message[]> {
    return this.parse(this.record.messages ?? ["[]"]);
  }

  /** Its sections as a later step takes them. */
  async sections(): Promise<RenderedSection[]> {
    return paced(sectionsOf(this.record.receipt.sections, await this.sectionTexts()));
  }

  /** The text of each section in the receipt. Only a window at which they were made or changed has them. */
  async sectionTexts(): Promise<Text[]> {
    const places = this.record.receipt.sections.map((_, index) => -1 - index);
    await this.shelf.load(this.refsIn(places));
    return places.map((place) => this.textAt(place));
  }

  private refsIn(packed: Packed): string[] {
    return packed.flatMap((part) => {
      if (typeof part === "string") return [];
      if (typeof part === "number") return part < 0 ? this.refsIn(this.packedText(part)) : this.refAt(part);
      if ("run" in part) return part.run.map((place) => this.refAt(place));
      return "slice" in part ? this.refAt(part.slice[0]) : this.refsIn(part.quote);
    });
  }

  private unpack(packed: Packed): Rope {
    const leavesAt = (place: number): Piece[] => this.shelf.leavesOf(this.refAt(place));
    return packed.flatMap((part): Part | Part[] => {
      if (typeof part === "string") return part;
      if (typeof part === "number") return part < 0 ? this.textAt(part) : leavesAt(part);
      if ("run" in part) return new Run(part.run.flatMap(leavesAt), part.by);
      if ("quote" in part) return new Quoted(this.unpack(part.quote));
      const [place, start, end] = part.slice;
      return join(leavesAt(place)).slice(start, end);
    });
  }

  private textAt(place: number): Text {
    let text = this.texts.get(place);
    if (!text) this.texts.set(place, (text = new Text(this.unpack(this.packedText(place)))));
    return text;
  }

  private packedText(place: number): Packed {
    const text = this.record.texts[-1 - place];
    if (!text) throw new Error("A window's record points past the end of its texts.");
    return text;
  }

  private refAt(place: number): string {
    const ref = this.stored.refs[place];
    if (ref === undefined) throw new Error("A window's record points past the end of its refs.");
    return ref;
  }
}

function* sectionsOf(
  receipts: readonly SectionReceipt[],
  texts: readonly Text[],
): Pausable<RenderedSection[]> {
  const sections: RenderedSection[] = [];
  for (const [index, receipt] of receipts.entries()) {
    const text = texts[index];
    if (!text) continue;
    const chunks: Chunk[] = [];
    for (const part of stringsOf(text)) {
      chunks.push({ text: part });
      yield;
    }
    sections.push(withText({ kind: kindOf(receipt.id), passage: new Passage(chunks), receipt }, text));
  }
  return sections;
}
