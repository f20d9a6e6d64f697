import type { TokenCount, TokensRequest } from "../../../schemas/tokens.js";
import { Defect } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Warning } from "../../core/receipt.js";
import { providerFor } from "../../providers/index.js";
import { priceInSlices } from "../../tokens/in-slices.js";
import { estimate } from "../../tokens/estimate.js";
import { findModel, modelWarnings, type ModelRows } from "../../tokens/models.js";
import { paced } from "../../base/pace.js";
import { weigherFor } from "../../tokens/weigh.js";
import type { Runtime } from "../runtime.js";
import { appFor, type Call } from "../access.js";

/** Counts a provider's body as a turn of the same app would. */
export async function countTokens(
  runtime: Runtime,
  request: TokensRequest,
  call?: Call,
): Promise<TokenCount> {
  const { format, request: body } = request;
  const app = appFor(call, request.app) ?? "default";
  const rows = await modelRowsOf(runtime, app, request.app !== undefined, call);
  const name = request.model ?? [body.model, body.modelId].find(isName);
  const model = findModel(name, rows, format);

  const factor = await runtime.calibrations.factor(app, model);
  const raw = await paced(
    priceInSlices(weigherFor(model), (count) => providerFor(format).countRequest(body, model, count)),
  );
  return { ...estimate(raw, model, factor), warnings: [...modelWarnings(model), ...heldElsewhere(body)] };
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
