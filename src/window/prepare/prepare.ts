import { type Pausable, paced } from "../../base/pace.js";
import type { FitInput } from "../../core/fit.js";
import type { Warning } from "../../core/receipt.js";
import { rawLimit } from "../../tokens/estimate.js";
import { isFrozen, type TurnInputs } from "../inputs.js";
import { limitOf } from "../plan.js";
import type { RenderedExchange } from "../render/past-exchange.js";
import { type Renderer, rendererFor } from "../render/renderer.js";
import { type RenderedTools, renderTools } from "../render/tools.js";
import { prepareHistory } from "./history.js";
import { offeredTools, type PreparedSections, prepareSections } from "./sections.js";
import { prepareTurn, type TurnForm } from "./turn.js";

/** Everything that could be in a window, rendered and counted. */
export interface Prepared {
  readonly inputs: TurnInputs;
  readonly renderer: Renderer;
  readonly tools: RenderedTools;
  /** The forms that the brief and the loop may take, the one that changes least first. */
  readonly turns: readonly [TurnForm, ...TurnForm[]];
  readonly candidates: Omit<FitInput<RenderedExchange>, "turn">;
  readonly waiting: PreparedSections["waiting"];
  readonly warnings: readonly Warning[];
}

/** Does all of a window's slow work, with breaks: it runs the app's templates and views, once, and counts. */
export async function prepare(inputs: TurnInputs): Promise<Prepared> {
  const { plan, contents } = inputs;
  const reserve = isFrozen(contents) ? 0 : plan.budget.reserveTokens;
  const limit = rawLimit(limitOf(plan) - reserve, plan.model, inputs.calibration);
  const { renderer, tools, sections, room, turns } = await paced(prepareParts(inputs, limit));
  const past = await prepareHistory(inputs, renderer, room - turns[0].cost, sections.summary);
  return {
    inputs,
    renderer,
    tools,
    turns,
    candidates: {
      sections: sections.offered,
      summary: sections.summary,
      frozen: isFrozen(contents) ? sections.required : undefined,
      past,
      layout: plan.layout.name,
      prices: renderer.prices,
      frame: tools.cost,
      limit,
    },
    waiting: sections.waiting,
    warnings: [...sections.warnings, ...inputs.warnings],
  };
}

interface Parts extends Pick<Prepared, "renderer" | "tools" | "turns"> {
  readonly sections: PreparedSections;
  /** What the tools and the required sections leave. */
  readonly room: number;
}

function* prepareParts(inputs: TurnInputs, limit: number): Pausable<Parts> {
  const offered = yield* offeredTools(inputs);
  const renderer = rendererFor(inputs.plan, offered);
  const sections = yield* prepareSections(inputs, renderer.prices);
  const tools = yield* renderTools(inputs.toolCache, renderer, offered);
  const room = limit - tools.cost - sections.required.system - sections.required.context;
  return { renderer, tools, sections, room, turns: yield* prepareTurn(inputs, renderer, room) };
}
