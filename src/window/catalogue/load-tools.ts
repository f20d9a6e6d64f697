import type { Pausable } from "../../base/pace.js";
import type { Message, ToolSpec } from "../../core/message.js";
import { rulesOf } from "../../providers/rules/index.js";
import { faultOfClaudeTotals } from "../../providers/write/tools.js";
import type { Renderer } from "../render/renderer.js";
import { type Catalogue, offers } from "./catalogue.js";
import { likeliest, Load, needsAnother, type Offer, type Request } from "./choose.js";
import { FIND_TOOLS, namesFound } from "./find-tools.js";
import { BARE, costOf, preambleOf } from "./render-loaded.js";

/** What the loaded tools may take. */
export interface ToolRoom {
  readonly renderer: Renderer;
  /** `budget.toolTokens`. */
  readonly budget: number;
  /** What the window can spare for them, in tokens. */
  readonly spare: number;
  /** The provider's cap on tools, less the turn's others. */
  readonly most: number;
  /** The turn's fixed tools. */
  readonly others: readonly ToolSpec[];
  /** At a step, messages give way to the tools that are loaded, as they do to fixed ones. */
  readonly isStep: boolean;
}

export interface ToolNeed extends Request {
  /** The messages after the brief. */
  readonly loop: readonly Message[];
  /** The history that the window keeps. */
  readonly history: readonly Message[];
  /** What the window before loaded, where that binds this one. */
  readonly held?: readonly string[];
  /** Whether a brief that clearly needs another tool frees `held`: at an opening with no `find_tools`. */
  readonly yieldsToBrief: boolean;
  /** The tool that `toolChoice` names. */
  readonly chosen?: string;
}

// What the model asked for last is loaded even past the budget, or a search could find what it cannot call.
const ASKED_PAST_BUDGET = 15;

/** The names of the tools to load, best first. */
export function* loadTools(
  catalogue: Catalogue,
  need: ToolNeed,
  room: ToolRoom,
): Pausable<readonly string[]> {
  const offer = offerOf(catalogue, room);
  const preamble = room.others.length > 0 ? 0 : yield* preambleOf(room.renderer);
  const isOffered = (name: string | undefined): name is string =>
    name !== undefined && offers(catalogue, name);
  const held = new Load(offer, room.most);
  yield* held.add(need.held?.filter(isOffered) ?? [], room.isStep ? Number.MAX_VALUE : room.spare - preamble);
  const spare = Math.max(held.tokens, room.spare - preamble);
  const budget = Math.min(room.budget - preamble, spare);

  const asked = [...new Set([need.chosen, ...askedIn(need.loop)])].filter(isOffered);
  const load = new Load(offer, room.most);
  yield* load.add(asked.slice(0, ASKED_PAST_BUDGET), spare);
  const holds =
    need.held && !(need.yieldsToBrief && (yield* needsAnother(offer, need, [...held.names], budget)));
  if (holds && [...load.names].every((name) => held.names.has(name))) return [...held.names];

  yield* load.add(asked, budget);
  yield* load.add(holds ? held.names : askedIn(need.history).filter(isOffered), budget);
  return holds ? [...load.names] : yield* likeliest(offer, need, load, budget);
}

/** The tools that messages call, newest first. Those that a search found count as called when it was answered. */
function askedIn(messages: readonly Message[]): string[] {
  const searches = new Set<string | undefined>();
  const asked = messages.map(({ toolCalls = [], toolCallId, content }) => {
    for (const { id, name } of toolCalls) if (name === FIND_TOOLS) searches.add(id);
    return searches.delete(toolCallId) ? namesFound(content) : toolCalls.map(({ name }) => name);
  });
  return asked.reverse().flat();
}

function offerOf({ tools, ruledOut, index }: Catalogue, { renderer, others }: ToolRoom): Offer {
  const specOf = (name: string): ToolSpec => tools.get(name)?.spec ?? BARE;
  return {
    index,
    without: ruledOut,
    *names() {
      for (const name of tools.keys()) if (!ruledOut.has(name)) yield name;
    },
    costOf: (name) => costOf(specOf(name), renderer),
    // Claude limits what a request's strict tools hold between them.
    goesWith(name, loaded) {
      if (!specOf(name).strict || rulesOf(renderer.model).strictTools !== "claude") return true;
      const all = [...others, ...[...loaded, name].map(specOf)];
      return faultOfClaudeTotals(all.filter(({ strict }) => strict)) === undefined;
    },
  };
}
