import type { Pausable } from "../../base/pace.js";
import { figure, pointer } from "../../core/defect.js";
import type { Repair, Warning } from "../../core/receipt.js";
import type { OfferedTools } from "../../core/tools.js";
import { TEXT_REPAIRED, wellFormed } from "../../core/well-formed.js";
import { type ListPiece, listPiece } from "../../base/rope.js";
import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import type { ToolPath, WrittenSettings } from "../../providers/provider.js";
import type { Plan } from "../plan.js";
import type { Renderer } from "./renderer.js";

/** A turn's tools, serialised: the definition's in a fixed piece, then the request's in a piece of its own. */
export interface RenderedTools {
  readonly offered: OfferedTools;
  readonly specs: readonly ListPiece[];
  readonly wire: readonly ListPiece[];
  readonly repairs: readonly Repair[];
  readonly repairsPiece: ListPiece;
  readonly settings?: WrittenSettings;
  readonly warnings: readonly Warning[];
  /** With the settings and the request's fixed framing. */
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
  settings: WrittenSettings | undefined,
): Pausable<RenderedTools> {
  const addedRef = added.length === 0 ? "" : listPiece(added).ref;
  const settingsJson = stringifyExact(settings ?? {});
  const key = `${renderer.key} ${addedRef} ${settingsJson} ${declared.map(({ name }) => `${name.length} ${name}`).join("")}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const given = [...declared, ...added];
  const all = wellFormed(given);
  const pathOf: ToolPath = ({ name }, index) =>
    pointer("tools", index < declared.length ? name : index - declared.length);
  const written = yield* renderer.writeTools(all, pathOf, settings);
  const repairs = [
    ...(all === given ? [] : [TEXT_REPAIRED]),
    ...written.repairs,
    ...(settings?.repairs ?? []),
  ];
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
    settings,
    warnings: [...written.warnings, ...(settings?.warnings ?? [])],
    cost: written.frame,
    print: fingerprint(
      (renderer.hasTools ? specs : split([])).map(({ ref }) => ref).join() +
        listPiece(settings?.tools ?? []).json,
    ),
  };
  const chars = [...specs, ...tools.wire].reduce((sum, { json }) => sum + json.length, key.length);
  cache.set(key, tools, 4 * chars + 1000);
  return tools;
}

export function toolWarnings({ budget: { contextTokens } }: Plan, tokens: number): Warning[] {
  if (tokens <= contextTokens / 4) return [];
  const message =
    `The tools take ${figure(tokens)} of the window's ${figure(contextTokens)} tokens. ` +
    "Shorten their schemas, or list them under offerTools so that only those that bear on the brief are loaded.";
  return [{ code: "tools-large", message }];
}
