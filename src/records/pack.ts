import type { StoredPiece } from "../store/store.js";
import { Piece, type Rope, Run, Text } from "../base/rope.js";
import { type Node, treeOf } from "./tree.js";

/**
 * A rope as it is stored. A string is literal JSON. A number from 0 is a place in the window's refs, and -1,
 * -2 and so on are the record's first, second and later texts. A `run` is all the leaves under those refs,
 * joined. A `quote` is its parts as a JSON string. A `slice` is a piece's text from one offset to another.
 */
export type Packed = readonly PackedPart[];
export type PackedPart =
  | string
  | number
  | { readonly run: readonly number[]; readonly by: Run["separator"] }
  | { readonly quote: Packed }
  | { readonly slice: readonly [place: number, start: number, end: number] };

// Each search reads all that is new in the window.
const MOST_SEARCHES = 32;

/** Packs the ropes of one window, and gathers the pieces that have to be written with it. */
export class Packer {
  readonly refs: string[] = [];
  readonly texts: Packed[] = [];
  readonly appPieces: StoredPiece[] = [];
  readonly ownPieces: StoredPiece[] = [];
  /** The refs, and the loose nodes under them: what the next window is likely to name again. */
  readonly edges = new Set<string>();
  private readonly places = new Map<string, number>();
  private readonly textPlaces = new Map<Text, number>();
  private readonly gathered = new Set<string>();
  private readonly newLeaves: Piece[] = [];
  private readonly searched = new Map<string, PackedPart>();

  /** `isStored` may miss a piece that is there, but must never name one that is not. */
  constructor(
    private readonly isStored: (ref: string) => boolean,
    private readonly isShared: boolean,
  ) {}

  pack(rope: Rope): Packed {
    return rope.map((part): PackedPart => {
      if (typeof part === "string") return part;
      if (part instanceof Piece) return this.placeOf(part);
      if (part instanceof Text) return -1 - this.placeText(part);
      if (part instanceof Run)
        return { run: treeOf(part, this.isShared).map((node) => this.placeOf(node)), by: part.separator };
      return { quote: this.pack(part.rope) };
    });
  }

  /** For text that the window just packed is likely to show, as it does a step's results. */
  packShown(rope: Rope): Packed {
    return rope.flatMap((part) => (part instanceof Piece ? this.find(part) : this.pack([part])));
  }

  private find(piece: Piece): PackedPart {
    const { ref, json } = piece;
    if (this.searched.has(ref) || this.searched.size === MOST_SEARCHES)
      return this.searched.get(ref) ?? this.placeOf(piece);
    const holder = this.newLeaves.findLast((leaf) => leaf.json.includes(json));
    const start = holder?.json.indexOf(json) ?? 0;
    const part: PackedPart = holder
      ? { slice: [this.placeOf(holder), start, start + json.length] }
      : this.placeOf(piece);
    this.searched.set(ref, part);
    return part;
  }

  placeText(text: Text): number {
    let place = this.textPlaces.get(text);
    if (place === undefined) {
      const packed = this.pack(text.rope);
      place = this.texts.push(packed) - 1;
      this.textPlaces.set(text, place);
    }
    return place;
  }

  private placeOf(node: Node): number {
    let place = this.places.get(node.ref);
    if (place === undefined) {
      place = this.refs.push(node.ref) - 1;
      this.places.set(node.ref, place);
      this.gather(node);
      this.noteEdges(node);
    }
    return place;
  }

  private noteEdges(node: Node): void {
    this.edges.add(node.ref);
    if (!(node instanceof Piece) && node.loose) for (const child of node.children) this.noteEdges(child);
  }

  private gather(node: Node): void {
    const { ref } = node;
    if (this.isStored(ref) || this.gathered.has(ref)) return;
    this.gathered.add(ref);
    if (node instanceof Piece) {
      (node.fixed ? this.appPieces : this.ownPieces).push({ ref, json: node.json, origin: node.origin });
      this.newLeaves.push(node);
    } else {
      this.ownPieces.push({ ref, children: node.children.map((child) => child.ref) });
      for (const child of node.children) this.gather(child);
    }
  }
}
