import { type Pausable, paced } from "../../base/pace.js";
import type { Warning } from "../../core/receipt.js";
import { rawLimit } from "../../tokens/estimate.js";
import { briefMessages, isFrozen, type TurnInputs } from "../inputs.js";
import { limitOf } from "../plan.js";
import { rendererFor } from "../render/renderer.js";
import { renderSettings } from "../render/settings.js";
import { type RenderedTools, renderTools } from "../render/tools.js";
import { ownerOf } from "../trim/handles.js";
import { Stubs } from "../trim/stubs.js";
import { prepareMessages } from "./messages.js";
import { offeredTools, prepareSections } from "./sections.js";
import type { PreparedMessages, Stage } from "./stage.js";

/** Everything that could be in a window, rendered and counted. */
export interface Prepared extends PreparedMessages {
  readonly tools: RenderedTools;
  readonly warnings: readonly Warning[];
}

/** Does all of a window's slow work, with breaks: it runs the app's templates and views, once, and counts. */
export async function prepare(inputs: TurnInputs): Promise<Prepared> {
  const { stage, tools, warnings } = await paced(prepareStage(inputs));
  return {
    ...(await prepareMessages(stage)),
    tools,
    warnings: [...warnings, ...inputs.warnings, ...inputs.plan.warnings, ...tools.warnings],
  };
}

function* prepareStage(inputs: TurnInputs): Pausable<Pick<Prepared, "stage" | "tools" | "warnings">> {
  const { plan, contents, subject, session } = inputs;
  const offered = yield* offeredTools(inputs);
  const settings = renderSettings(plan, offered);
  const renderer = rendererFor(plan, offered, settings);
  if (inputs.step === undefined && inputs.loop.rounds.length === 0) {
    for (const brief of briefMessages(inputs)) renderer.provider?.checkBrief(brief, plan.model);
  }
  const { prices } = renderer;
  const { sections, summary, waiting, required, warnings } = yield* prepareSections(inputs, prices);
  const tools = yield* renderTools(inputs.toolCache, renderer, offered, settings);

  const frozen = isFrozen(contents) ? required : undefined;
  const limit = rawLimit(
    limitOf(plan) - (frozen ? 0 : plan.budget.reserveTokens),
    plan.model,
    inputs.calibration,
  );
  const owner = plan.settings.builtins?.includes("read_result")
    ? ownerOf(plan.version.app, subject, session)
    : undefined;
  const stage: Stage = {
    inputs,
    renderer,
    stubs: new Stubs({ owner, keepsTail: plan.settings.folding !== undefined }, prices),
    candidates: { sections, summary, frozen, layout: plan.layout.name, prices, frame: tools.cost, limit },
    waiting,
    room: limit - tools.cost - required.system - required.context,
  };
  return { stage, tools, warnings };
}
