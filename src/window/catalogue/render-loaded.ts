import { fingerprint } from "../../base/fingerprint.js";
import type { Pausable } from "../../base/pace.js";
import { listPiece } from "../../base/rope.js";
import { Defect } from "../../core/defect.js";
import type { ToolSpec } from "../../core/message.js";
import type { OfferedTools } from "../../core/tools.js";
import type { WrittenSettings } from "../../providers/provider.js";
import type { Renderer } from "../render/renderer.js";
import { type RenderedTools, renderTools, type ToolCache } from "../render/tools.js";

/**
 * `renderTools`, where the last `loaded` tools come from a catalogue. Few turns load the same set, so each is
 * rendered, and stored, by itself. The first goes with the fixed ones, to bring the framing that tools have. So do
 * all where one is strict, since strict tools have limits in common.
 */
export function* renderLoaded(
  cache: ToolCache,
  renderer: Renderer,
  { offered, loaded }: { readonly offered: OfferedTools; readonly loaded: number },
  settings: WrittenSettings | undefined,
): Pausable<RenderedTools> {
  const { declared, added } = offered;
  const fixed = added.length - loaded;
  if (loaded < 2 || added.slice(fixed).some(({ strict }) => strict))
    return yield* renderTools(cache, renderer, offered, settings);

  const head = yield* renderTools(cache, renderer, { declared, added: added.slice(0, fixed + 1) }, settings);
  const parts = [head];
  let { cost } = head;
  for (const spec of added.slice(fixed + 1)) {
    const isDeclared = renderer.tools.get(spec.name)?.spec === spec;
    const alone = isDeclared ? { declared: [spec], added: [] } : { declared: [], added: [spec] };
    parts.push(yield* renderTools(cache, renderer, alone, undefined));
    // Where the provider cannot be told to call none, the tools are withheld.
    if (renderer.hasTools) cost += yield* costOf(spec, renderer);
  }
  const repairs = parts.flatMap((part) => part.repairs);
  return {
    offered,
    settings,
    cost,
    specs: parts.flatMap(({ specs }) => specs),
    wire: parts.flatMap(({ wire }) => wire),
    repairs,
    repairsPiece: listPiece(repairs),
    warnings: parts.flatMap(({ warnings }) => warnings),
    print: renderer.hasTools ? fingerprint(parts.map(({ print }) => print).join()) : head.print,
  };
}

export const BARE: ToolSpec = { name: "a", description: "", inputSchema: { type: "object", properties: {} } };

const known = new WeakMap<Renderer, { readonly bare: number; readonly costs: WeakMap<ToolSpec, number> }>();

function* pricesOf(renderer: Renderer): Pausable<{ bare: number; costs: WeakMap<ToolSpec, number> }> {
  const prices = known.get(renderer) ?? {
    bare: (yield* renderer.writeTools([BARE])).frame,
    costs: new WeakMap(),
  };
  known.set(renderer, prices);
  return prices;
}

/** What a tool adds to a list of others. Infinite for one that the provider cannot take. */
export function* costOf(spec: ToolSpec, renderer: Renderer): Pausable<number> {
  const { bare, costs } = yield* pricesOf(renderer);
  let cost = costs.get(spec);
  if (cost !== undefined) return cost;
  try {
    cost = (yield* renderer.writeTools([BARE, spec])).frame - bare;
  } catch (error) {
    if (!(error instanceof Defect)) throw error;
    cost = Infinity;
  }
  costs.set(spec, cost);
  return cost;
}

/** What a list of tools costs beside the tools themselves. */
export function* preambleOf(renderer: Renderer): Pausable<number> {
  return (yield* pricesOf(renderer)).bare - (yield* costOf(BARE, renderer));
}
