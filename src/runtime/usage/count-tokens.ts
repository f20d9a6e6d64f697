import type { TokenCount, TokensRequest } from "../../../schemas/tokens.js";
import { Defect } from "../../core/defect.js";
import { offersTools } from "../../providers/counting/prompt.js";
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
  return {
    ...estimate(raw, model, factor, offersTools(body)),
    warnings: [...modelWarnings(model), ...providerFor(format).uncounted(body, model)],
  };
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
