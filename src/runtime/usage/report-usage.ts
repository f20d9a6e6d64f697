import type { StepRequest } from "../../../schemas/turn.js";
import { Defect } from "../../core/defect.js";
import type { Warning } from "../../core/receipt.js";
import { sumUsage, type Usage } from "../../core/usage.js";
import { readUsage, tookSeveralPasses } from "../../providers/counting/usage.js";
import { findModel } from "../../tokens/models.js";
import type { Runtime } from "../runtime.js";
import type { RecordedTurn } from "../turns/recorded.js";
import { ignored, implausibleUsage } from "./calibrations.js";

const UNCOUNTED = ["count-partial", "provider-holds-prompt"];

/** What a step or a finish tells of the call before it. */
type Report = Pick<StepRequest, "usage" | "messages" | "providerMessages">;

/** The usage to record for cost: as it was sent, or else as the whole responses among the messages give it. */
export function usageIn({ usage, providerMessages: given }: Report): Usage | undefined {
  return (
    usage ?? (given && sumUsage(given.messages.flatMap((entry) => readUsage(given.format, entry) ?? [])))
  );
}

/** Why the usage that was sent says nothing of how well a window of `raw` tokens was counted. */
export function whyUnusable({ usage, messages, providerMessages }: Report, raw: number): Warning | undefined {
  if (!usage) return undefined;
  return usage.webSearches || tookSeveralPasses(providerMessages?.messages) || tookSeveralPasses(messages)
    ? ignored("the provider ran tools of its own, so it sums several passes over the prompt.")
    : implausibleUsage(raw, usage.inputTokens);
}

/** Learns from what the provider billed for the turn's latest window. It runs after the write that it came with. */
export async function reportUsage(
  runtime: Runtime,
  turn: RecordedTurn,
  report: Report,
): Promise<Warning | undefined> {
  const { target, raw, receipt } = turn.latest.record;
  if (!report.usage || target.model === undefined) return undefined;
  const unusable = whyUnusable(report, raw.total);
  // The difference from a count that left something out is no error of the count.
  if (unusable || receipt.warnings.some(({ code }) => UNCOUNTED.includes(code))) return unusable;
  const { app, version } = turn.stored;
  try {
    const { models } = await runtime.versions.resolve(app, version);
    const model = findModel(target.model, models, target.format === "messages" ? undefined : target.format);
    return await runtime.calibrations.report(app, model, raw.total, report.usage.inputTokens);
  } catch (error) {
    // The step or finish is already durable, and must not look refused for the sake of one sample.
    if (!(error instanceof Defect)) throw error;
    return { code: "usage-ignored", message: `The usage was kept, but not learnt from. ${error.detail}` };
  }
}
