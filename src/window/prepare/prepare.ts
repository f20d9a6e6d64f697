import { type Pausable, paced } from "../../base/pace.js";
import type { Choices, Warning } from "../../core/receipt.js";
import type { Message } from "../../core/message.js";
import type { OfferedTools } from "../../core/tools.js";
import { rawLimit } from "../../tokens/estimate.js";
import { BARE, renderLoaded } from "../catalogue/render-loaded.js";
import { latestMessages, Loading } from "../catalogue/loading.js";
import { briefMessages, isFrozen, type TurnInputs } from "../inputs.js";
import { limitOf } from "../plan.js";
import { rendererFor } from "../render/renderer.js";
import { renderSettings } from "../render/settings.js";
import { type RenderedTools, renderTools } from "../render/tools.js";
import { ownerOf } from "../trim/handles.js";
import { Stubs } from "../trim/stubs.js";
import { prepareMessages } from "./messages.js";
import { offeredTools, type PreparedSections, prepareSections } from "./sections.js";
import type { PreparedMessages, Stage } from "./stage.js";

/** Everything that could be in a window, rendered and counted. */
export interface Prepared extends PreparedMessages {
  readonly tools: RenderedTools;
  readonly choices: Choices;
  readonly warnings: readonly Warning[];
}

/** Does all of a window's slow work, with breaks: it runs the app's templates and views, once, and counts. */
export async function prepare(inputs: TurnInputs): Promise<Prepared> {
  const parts = await paced(prepareParts(inputs, await latestMessages(inputs)));
  const { loading } = parts;
  const loaded = loading ? await paced(loading.first()) : [];
  const prepared = await prepareWith(parts, loaded);
  const others = loading && (await paced(loading.second(loaded, prepared)));
  // The frame does not shrink, so the history that the second choice was made for is still all that fits.
  return others ? prepareWith(parts, others, prepared.tools.cost) : prepared;
}

/** What does not depend on the tools that are loaded. */
interface Parts extends PreparedSections {
  readonly inputs: TurnInputs;
  readonly fixed: OfferedTools;
  readonly limit: number;
  readonly loading?: Loading;
}

function* prepareParts(inputs: TurnInputs, latest: readonly Message[]): Pausable<Parts> {
  const { plan, contents, catalogue } = inputs;
  const fixed = yield* offeredTools(inputs);
  const renderer = catalogue
    ? rendererFor(plan, { declared: [BARE], added: [] })
    : rendererFor(plan, fixed, renderSettings(plan, fixed));
  if (inputs.step === undefined && inputs.loop.rounds.length === 0) {
    for (const brief of briefMessages(inputs)) renderer.provider?.checkBrief(brief, plan.model);
  }
  const sections = yield* prepareSections(inputs, renderer.prices, latest);
  const reserve = isFrozen(contents) ? 0 : plan.budget.reserveTokens;
  const limit = rawLimit(
    limitOf(plan) - reserve,
    plan.model,
    inputs.calibration,
    renderer.hasTools || catalogue !== undefined,
  );
  if (!catalogue) return { inputs, fixed, limit, ...sections };

  const { cost } = yield* renderTools(inputs.toolCache, renderer, fixed, undefined);
  const brief = yield* renderer.price(
    briefMessages(inputs).map((message) => ({ seq: 0, message })),
    "opening",
  );
  const free = limit - cost - sections.required.system - sections.required.context - brief;
  return {
    ...sections,
    inputs,
    fixed,
    limit,
    loading: new Loading(inputs, catalogue, fixed, { renderer, free, latest }),
  };
}

async function prepareWith(
  parts: Parts,
  loaded: readonly string[],
  leastFrame = -Infinity,
): Promise<Prepared> {
  const { inputs, sections, summary, waiting, required, limit, loading } = parts;
  const { plan, contents, subject, session } = inputs;
  const offered = loading?.toolsWith(loaded) ?? parts.fixed;
  const settings = renderSettings(plan, offered);
  const renderer = rendererFor(plan, offered, settings);
  const { prices } = renderer;
  const tools = await paced(
    renderLoaded(inputs.toolCache, renderer, { offered, loaded: loaded.length }, settings),
  );

  const frame = Math.max(tools.cost, leastFrame);
  const frozen = isFrozen(contents) ? required : undefined;
  const owner = plan.settings.builtins?.includes("read_result")
    ? ownerOf(plan.version.app, subject, session)
    : undefined;
  const stage: Stage = {
    inputs,
    renderer,
    stubs: new Stubs({ owner, keepsTail: plan.settings.folding !== undefined }, prices),
    candidates: { sections, summary, frozen, layout: plan.layout.name, prices, frame, limit },
    waiting,
    room: limit - frame - required.system - required.context,
  };
  return {
    tools,
    choices: { catalogue: loading?.receiptOf(loaded), skills: parts.skills },
    warnings: [...parts.warnings, ...inputs.warnings, ...plan.warnings, ...tools.warnings],
    ...(await prepareMessages(stage)),
  };
}
