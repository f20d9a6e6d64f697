import type { Usage } from "../../../schemas/turn.js";
import { Defect } from "../../core/defect.js";
import type { Warning } from "../../core/receipt.js";
import { findModel } from "../../tokens/models.js";
import type { Runtime } from "../runtime.js";
import type { RecordedTurn } from "../turns/recorded.js";

/** Learns from what the provider billed for the turn's latest window. It runs after the write that it came with. */
export async function reportUsage(
  runtime: Runtime,
  turn: RecordedTurn,
  usage: Usage | undefined,
): Promise<Warning | undefined> {
  const { target, raw } = turn.latest.record;
  if (!usage || target.model === undefined) return undefined;
  const { app, version } = turn.stored;
  try {
    const { models } = await runtime.versions.resolve(app, version);
    const model = findModel(target.model, models, target.format === "messages" ? undefined : target.format);
    return await runtime.calibrations.report(app, model, raw.total, usage.inputTokens);
  } catch (error) {
    // The step or finish is already durable, and must not look refused for the sake of one sample.
    if (!(error instanceof Defect)) throw error;
    return { code: "usage-ignored", message: `The usage was kept, but not learnt from. ${error.detail}` };
  }
}
