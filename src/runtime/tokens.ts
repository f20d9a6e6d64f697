import type { TokenCount, TokensRequest } from "../../schemas/tokens.js";
import { Defect } from "../core/defect.js";
import { providerFor } from "../providers/index.js";
import { withCountingBreaks } from "../tokens/counter.js";
import { estimate } from "../tokens/estimate.js";
import { findModel, modelWarnings, type ModelRows } from "../tokens/models.js";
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
  const rows = await modelRowsOf(runtime, app, request.app !== undefined);
  const name = request.model ?? [body.model, body.modelId].find(isName);
  const model = findModel(name, rows, format);

  const factor = await runtime.calibrations.factor(app, model);
  const count = weigherFor(model);
  const raw = await withCountingBreaks(() => providerFor(format).countRequest(body, model, count));
  return { ...estimate(raw, model, factor), warnings: modelWarnings(model) };
}

function isName(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

async function modelRowsOf(runtime: Runtime, app: string, named: boolean): Promise<ModelRows | undefined> {
  try {
    return (await runtime.versions.resolve(app)).models;
  } catch (error) {
    if (!named && error instanceof Defect && error.defect === "not-found") return undefined;
    throw error;
  }
}
