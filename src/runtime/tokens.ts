import type { TokenCount, TokensRequest } from "../../schemas/tokens.js";
import { Defect } from "../core/defect.js";
import type { JsonObject } from "../core/json.js";
import type { Count } from "../core/message.js";
import type { Warning } from "../core/receipt.js";
import { providerFor } from "../providers/index.js";
import { withCountingBreaks } from "../tokens/counter.js";
import { estimate } from "../tokens/estimate.js";
import { findModel, modelWarnings, type ModelRows } from "../tokens/models.js";
import { Pace } from "../tokens/pace.js";
import { weigherFor } from "../tokens/weigh.js";
import type { Call, Runtime } from "./runtime.js";

/** Counts a provider's body as a turn of the same app would. */
export async function countTokens(
  runtime: Runtime,
  request: TokensRequest,
  call?: Call,
): Promise<TokenCount> {
  const { format, request: body } = request;
  const app = request.app ?? call?.onlyApp ?? "default";
  if (call?.onlyApp !== undefined && app !== call.onlyApp) {
    throw new Defect("forbidden", `This key is for app "${call.onlyApp}". Name that app, or none.`);
  }
  const rows = await modelRowsOf(runtime, app, request.app !== undefined, call);
  const name = request.model ?? [body.model, body.modelId].find(isName);
  const model = findModel(name, rows, format);

  const factor = await runtime.calibrations.factor(app, model);
  const raw = await countInStages(weigherFor(model), (count) =>
    providerFor(format).countRequest(body, model, count),
  );
  return { ...estimate(raw, model, factor), warnings: [...modelWarnings(model), ...heldElsewhere(body)] };
}

/** Walking a body cannot pause. So one walk finds its texts, they are weighed with breaks, and another adds up. */
async function countInStages(weigh: Count, walk: (count: Count) => number): Promise<number> {
  const texts: string[] = [];
  await withCountingBreaks(() => {
    texts.length = 0;
    walk((text) => texts.push(text) && text.length);
  });
  const weights: number[] = [];
  const pace = new Pace();
  for (const text of texts) {
    if (pace.isDue) await pace.rest();
    weights.push(await withCountingBreaks(() => weigh(text)));
  }
  return withCountingBreaks(() => {
    let at = 0;
    return walk((text) => (text === texts[at] ? weights[at++] : undefined) ?? weigh(text));
  });
}

const HELD_BY_THE_PROVIDER = [
  "previous_response_id",
  "conversation",
  "prompt",
  "cachedContent",
  "cached_content",
];

function heldElsewhere(body: JsonObject): Warning[] {
  return HELD_BY_THE_PROVIDER.filter((key) => body[key]).map((key) => ({
    code: "count-partial",
    message: `The count leaves out what "${key}" refers to, which only the provider holds.`,
  }));
}

function isName(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

async function modelRowsOf(
  runtime: Runtime,
  app: string,
  named: boolean,
  call?: Call,
): Promise<ModelRows | undefined> {
  try {
    return (await runtime.versions.resolve(app, "live", call)).models;
  } catch (error) {
    if (!named && error instanceof Defect && error.defect === "not-found") return undefined;
    throw error;
  }
}
