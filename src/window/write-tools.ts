import { stringifyExact } from "../base/json.js";
import type { Repair } from "../core/receipt.js";
import type { OfferedTools } from "../core/tools.js";
import { TEXT_REPAIRED, wellFormed } from "../core/well-formed.js";
import type { Caches } from "../runtime/caches.js";
import { Piece } from "../base/rope.js";
import { fingerprint } from "../base/fingerprint.js";
import type { Writer } from "./writer.js";

/** A turn's tools, serialised: the definition's in a fixed piece, then the request's in a piece of its own. */
export interface WrittenTools {
  readonly specs: readonly Piece[];
  readonly wire: readonly Piece[];
  readonly repairs: readonly Repair[];
  readonly repairsPiece: Piece;
  /** With the request's fixed framing. */
  readonly cost: number;
  readonly print: string;
}

export function writeTools(caches: Caches, writer: Writer, { declared, added }: OfferedTools): WrittenTools {
  const addedRef = added.length === 0 ? "" : listPiece(added).ref;
  const key = `${writer.key} ${addedRef} ${declared.map(({ name }) => `${name.length} ${name}`).join("")}`;
  const cached = caches.tools.get(key);
  if (cached) return cached;

  const given = [...declared, ...added];
  const all = wellFormed(given);
  const written = writer.writeTools(all);
  const repairs = [...(all === given ? [] : [TEXT_REPAIRED]), ...written.repairs];
  const split = (items: readonly unknown[]): Piece[] => [
    listPiece(items.slice(0, declared.length), true),
    listPiece(items.slice(declared.length)),
  ];
  const specs = split(all);
  const tools: WrittenTools = {
    specs,
    wire: split(written.items),
    repairs,
    repairsPiece: listPiece(repairs, added.length === 0),
    cost: written.frame,
    print: fingerprint(specs.map(({ ref }) => ref).join()),
  };
  const chars = [...specs, ...tools.wire].reduce((sum, { json }) => sum + json.length, key.length);
  caches.tools.set(key, tools, { size: 2 * chars + 1000 });
  return tools;
}

/** The items of a list, without its brackets. */
export function listPiece(items: readonly unknown[], fixed = false): Piece {
  return new Piece(items.length === 0 ? "" : stringifyExact(items).slice(1, -1), fixed);
}
