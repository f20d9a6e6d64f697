import type { StoredPiece } from "../../store/store.js";
import { KIND, Piece, refOf, type Rope, Run, Text } from "./rope.js";

/**
 * A rope as it is stored. A string is literal JSON, and a number is a place in the window's refs. A `run`
 * is all the leaves under those refs, joined; a `text` is one of the record's texts; a `quote` is its parts
 * as a JSON string.
 */
export type Packed = readonly PackedPart[];
export type PackedPart =
  | string
  | number
  | { readonly run: readonly number[]; readonly by: Run["separator"] }
  | { readonly text: number }
  | { readonly quote: Packed };

interface Branch {
  readonly ref: string;
  readonly children: readonly Node[];
}

type Node = Piece | Branch;

/** Packs the ropes of one window, and gathers the pieces that have to be written with it. */
export class Packer {
  readonly refs: string[] = [];
  readonly texts: Packed[] = [];
  readonly appPieces: StoredPiece[] = [];
  readonly ownPieces: StoredPiece[] = [];
  private readonly places = new Map<string, number>();
  private readonly textPlaces = new Map<Text, number>();
  private readonly gathered = new Set<string>();

  /** `isStored` may miss a piece that is there, but must never name one that is not. */
  constructor(private readonly isStored: (ref: string) => boolean) {}

  pack(rope: Rope): Packed {
    return rope.map((part): PackedPart => {
      if (typeof part === "string") return part;
      if (part instanceof Piece) return this.placeOf(part);
      if (part instanceof Text) return { text: this.placeText(part) };
      if (part instanceof Run)
        return { run: fold(part.pieces).map((node) => this.placeOf(node)), by: part.separator };
      return { quote: this.pack(part.rope) };
    });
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
    }
    return place;
  }

  private gather(node: Node): void {
    const { ref } = node;
    if (this.isStored(ref) || this.gathered.has(ref)) return;
    this.gathered.add(ref);
    if (node instanceof Piece) {
      (node.fixed ? this.appPieces : this.ownPieces).push({ ref, json: node.json });
    } else {
      this.ownPieces.push({ ref, children: node.children.map((child) => child.ref) });
      for (const child of node.children) this.gather(child);
    }
  }
}

const USUAL_BRANCHING = 5;
const MOST_BRANCHING = 16;

/**
 * Groups a list into a tree. A group ends where a node's own hash says so, so windows that slide over one
 * conversation form the same groups, and each needs to name only the few loose nodes at its two ends.
 */
function fold(nodes: readonly Node[]): readonly Node[] {
  if (nodes.length <= USUAL_BRANCHING) return nodes;
  const groups: Node[][] = [];
  let loose: Node[] = [];
  for (const node of nodes) {
    loose.push(node);
    if (node.ref.charCodeAt(1) % USUAL_BRANCHING === 0 || loose.length === MOST_BRANCHING) {
      groups.push(loose);
      loose = [];
    }
  }
  // The first group may have lost its start, and would then be of use to no other window.
  const [first = [], ...whole] = groups;
  return [...first, ...fold(whole.map(branchOf)), ...loose];
}

function branchOf(children: readonly Node[]): Branch {
  return { ref: refOf(KIND.branch, children.map(({ ref }) => ref).join(" ")), children };
}
