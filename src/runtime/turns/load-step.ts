import type { StepRequest, TurnRequest } from "../../../schemas/turn.js";
import { defectAt } from "../../core/defect.js";
import type { Message } from "../../core/message.js";
import type { Warning } from "../../core/receipt.js";
import type { OfferedTools } from "../../core/tools.js";
import type { TurnInputs } from "../../window/inputs.js";
import { planWindow } from "../../window/plan.js";
import type { Trace } from "../../window/trace.js";
import type { Runtime } from "../runtime.js";
import { implausibleUsage } from "../usage/calibrations.js";
import { conversationOf } from "./load-recorded.js";
import { readLoopMessages } from "./loop-messages.js";
import { toolCacheFor } from "./opening-inputs.js";
import type { RecordedTurn } from "./recorded.js";

/** A step's inputs, and what its record needs beside them. */
export interface LoadedStep extends TurnInputs {
  readonly turn: RecordedTurn;
  readonly request: StepRequest;
  /** The end of `loop`. */
  readonly added: readonly Message[];
}

/** Loads a turn's next window from its record and the step's request. */
export async function loadStep(runtime: Runtime, turn: RecordedTurn, request: StepRequest): Promise<LoadedStep> {
  const { id, app, version, session, subject, latestStep } = turn.stored;
  const opened = await turn.request();
  const loop = await turn.loop();
  const added = await readLoopMessages(turn, request, loop);
  if (added.length === 0 && request.format === undefined && request.model === undefined) {
    const message = "A step needs messages, providerMessages, or another format or model.";
    throw defectAt("request-invalid", "/messages", message);
  }

  const previous = turn.latest.record;
  const plan = planWindow(await runtime.versions.resolve(app, version), opened, {
    ...previous.target,
    format: request.format ?? previous.target.format,
    model: request.model ?? previous.target.model,
    rawRequest: request.rawRequest ?? previous.target.rawRequest,
  });
  const { brief, attachments } = opened;
  if (brief === undefined && plan.target.format !== "messages") {
    throw defectAt("request-invalid", "/format", "This turn has no brief, so it cannot become a provider's body.");
  }
  return {
    id,
    step: latestStep + 1,
    session,
    subject,
    plan,
    calibration: await runtime.calibrations.factor(app, plan.model),
    brief,
    attachments,
    loop: [...loop, ...added],
    contents: {
      sections: await turn.opening.sections(),
      tools: await frozenTools(turn, opened),
      history: previous.receipt.history,
    },
    conversation: await conversationOf(runtime, turn, opened, plan),
    fromSeq: previous.cut.fromSeq,
    previous,
    warnings: stepWarnings(request, previous),
    toolCache: toolCacheFor(runtime, turn.stored, opened),
    turn,
    request,
    added,
  };
}

async function frozenTools(turn: RecordedTurn, { tools = [], deliverable }: TurnRequest): Promise<OfferedTools> {
  const all = await turn.tools();
  const declared = all.length - tools.length - (deliverable ? 1 : 0);
  return { declared: all.slice(0, declared), added: all.slice(declared) };
}

function stepWarnings({ usage, format, model }: StepRequest, { target, raw }: Trace): Warning[] {
  if (target.model === undefined) return [];
  const warnings = usage ? [implausibleUsage(raw.total, usage.inputTokens) ?? []].flat() : [];
  const vendorOf = (name: string): string | undefined => name.split("-")[0];
  const [from = "messages", to = from] = [target.format, format];
  if (model === undefined && from !== "messages" && to !== "messages" && vendorOf(from) !== vendorOf(to)) {
    const message = `The step changed provider but named no model, so the body is still for ${JSON.stringify(target.model)}.`;
    warnings.push({ code: "model-kept", message });
  }
  return warnings;
}
