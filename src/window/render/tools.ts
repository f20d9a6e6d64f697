import type { Pausable } from "../../base/pace.js";
import type { Repair } from "../../core/receipt.js";
import type { OfferedTools } from "../../core/tools.js";
import { TEXT_REPAIRED, wellFormed } from "../../core/well-formed.js";
import { type ListPiece, listPiece } from "../../base/rope.js";
import { fingerprint } from "../../base/fingerprint.js";
import type { Renderer } from "./renderer.js";

/** A turn's tools, serialised: the definition's in a fixed piece, then the request's in a piece of its own. */
export interface RenderedTools {
  readonly offered: OfferedTools;
  readonly specs: readonly ListPiece[];
  readonly wire: readonly ListPiece[];
  readonly repairs: readonly Repair[];
  readonly repairsPiece: ListPiece;
  /** With the request's fixed framing. */
  readonly cost: number;
  readonly print: string;
}

export interface ToolCache {
  get(key: string): RenderedTools | undefined;
  set(key: string, tools: RenderedTools, bytes: number): void;
}

export function* renderTools(
  cache: ToolCache,
  renderer: Renderer,
  { declared, added }: OfferedTools,
): Pausable<RenderedTools> {
  const addedRef = added.length === 0 ? "" : listPiece(added).ref;
  const key = `${renderer.key} ${addedRef} ${declared.map(({ name }) => `${name.length} ${name}`).join("")}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const given = [...declared, ...added];
  const all = wellFormed(given);
  const written = yield* renderer.writeTools(all);
  const repairs = [...(all === given ? [] : [TEXT_REPAIRED]), ...written.repairs];
  const split = (items: readonly unknown[]): ListPiece[] => [
    listPiece(items.slice(0, declared.length), true),
    listPiece(items.slice(declared.length)),
  ];
  const specs = split(all);
  const tools: RenderedTools = {
    offered: { declared, added },
    specs,
    wire: split(written.items),
    repairs,
    repairsPiece: listPiece(repairs, added.length === 0),
    cost: written.frame,
    print: fingerprint(specs.map(({ ref }) => ref).join()),
  };
  const chars = [...specs, ...tools.wire].reduce((sum, { json }) => sum + json.length, key.length);
  cache.set(key, tools, 4 * chars + 1000);
  return tools;
}
