import { partsOf } from "../base/parts.js";
import { KIND, Piece, refOf, type Run } from "../base/rope.js";

export interface Branch {
  readonly ref: string;
  readonly children: readonly Node[];
  /** Whether it holds the loose ends of a level, which the next window may group otherwise. */
  readonly loose: boolean;
}

export type Node = Piece | Branch;

const USUAL_BRANCHING = 4;
const USUAL_BUNDLE = 64;

// A list longer than this is more rows than one write should hold.
const MOST_LEAVES = 2000;

/**
 * The nodes that a record names for a run. Where later windows will `share` little of it, as with a turn that
 * has no session, its pieces are bundled into a few large ones.
 */
export function treeOf({ pieces, separator }: Run, share: boolean): readonly Node[] {
  if (pieces.length <= USUAL_BRANCHING) return pieces;
  if ((share && pieces.length <= MOST_LEAVES) || pieces.some(({ fixed }) => fixed)) return fold(pieces);
  const { groups, rest } = group(pieces, USUAL_BUNDLE);
  // A bundle is one row, and a write cannot pause inside a row.
  const parts = [...groups, rest].flatMap((members) => partsOf(members, ({ json }) => json.length));
  const bundles = parts.map((members) => {
    const ref = refOf(KIND.own, `bundle${separator}${refsOf(members)}`);
    return new Piece(
      members.reduce((all, { json }, n) => (n === 0 ? json : all + separator + json), ""),
      false,
      ref,
    );
  });
  return fold(bundles);
}

/**
 * A group ends where a node's own hash says so. Windows that slide over one conversation therefore form the
 * same groups, and each has to name only the few loose nodes at its two ends, and one branch for the middle.
 */
function fold(nodes: readonly Node[]): readonly Node[] {
  if (nodes.length <= USUAL_BRANCHING) return nodes;
  const { groups, rest } = group(nodes, USUAL_BRANCHING);
  // The first group may have lost its start, and would then be of use to no other window.
  const first = groups.shift() ?? [];
  const middle = fold(groups.map((children) => branchOf(children, false)));
  return first.concat(middle.length > USUAL_BRANCHING ? branchOf(middle, true) : middle, rest);
}

function group<N extends Node>(nodes: readonly N[], usualSize: number): { groups: N[][]; rest: N[] } {
  const groups: N[][] = [];
  let rest: N[] = [];
  for (const node of nodes) {
    rest.push(node);
    const draw = node.ref.charCodeAt(1) * 31 + node.ref.charCodeAt(2);
    if (draw % usualSize === 0 || rest.length === 3 * usualSize) {
      groups.push(rest);
      rest = [];
    }
  }
  return { groups, rest };
}

/** By its first child, since the next window has most of the same branches. */
const branches = new WeakMap<Node, Branch>();

function branchOf(children: readonly Node[], loose: boolean): Branch {
  const first = children[0] as Node;
  const known = branches.get(first);
  if (known?.loose === loose && isSame(known.children, children)) return known;
  const branch = { ref: refOf(KIND.branch, refsOf(children)), children, loose };
  // An app's piece outlives an erasure, and must not keep a user's pieces in memory.
  if (!(first instanceof Piece && first.fixed)) branches.set(first, branch);
  return branch;
}

function isSame(a: readonly Node[], b: readonly Node[]): boolean {
  return a.length === b.length && a.every((node, at) => node === b[at]);
}

function refsOf(nodes: readonly Node[]): string {
  return nodes.map(({ ref }) => ref).join(" ");
}
