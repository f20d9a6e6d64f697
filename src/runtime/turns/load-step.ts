import type { StepRequest, TurnRequest } from "../../../schemas/turn.js";
import type { ClientBody } from "../../core/client.js";
import { defectAt } from "../../core/defect.js";
import type { Message } from "../../core/message.js";
import type { ReceiptHead, Warning } from "../../core/receipt.js";
import type { Settings } from "../../core/settings.js";
import { stopWarnings } from "../../providers/output.js";
import type { TurnHead } from "../../store/store.js";
import type { TurnInputs } from "../../window/inputs.js";
import { type Plan, planWindow, type Version } from "../../window/plan.js";
import type { Trace } from "../../window/trace.js";
import { NO_TRIMS } from "../../window/trim/trim.js";
import { withBuiltinAnswers } from "../builtins/index.js";
import type { Runtime } from "../runtime.js";
import { readRenderings } from "../sources/stored-renderings.js";
import { whyUnusable } from "../usage/report-usage.js";
import { readLoopMessages } from "./loop-messages.js";
import { toolCacheFor } from "./opening-inputs.js";
import { type Progress, progressOf } from "./progress.js";
import type { RecordedTurn } from "./recorded.js";

/** A step's inputs, and what its record needs beside them. */
export interface LoadedStep extends TurnInputs {
  readonly turn: RecordedTurn;
  readonly progress: Progress;
  readonly request: StepRequest;
  /** The end of `loop`. */
  readonly added: readonly Message[];
}

/** Loads a turn's next window from its record and the step's request. */
export async function loadStep(
  runtime: Runtime,
  turn: RecordedTurn,
  request: StepRequest,
): Promise<LoadedStep> {
  const { app, version, session, subject } = turn.stored;
  const progress = await progressOf(runtime, turn);
  const { opened, conversation, loop, catalogue } = progress;
  const previous = turn.latest.record;
  const plan = planStep(await runtime.versions.resolve(app, version), opened, request, previous);
  const sent = await readLoopMessages(turn, request, { opened, plan, loop });
  if (
    sent.length === 0 &&
    request.format === undefined &&
    request.model === undefined &&
    !request.toolChoice
  ) {
    const message = "A step needs messages, providerMessages, or another format or model.";
    throw defectAt("request-invalid", "/messages", message);
  }

  const added = await withBuiltinAnswers(sent, {
    runtime,
    head: turn.stored,
    opened,
    plan,
    subject,
    session,
    conversation,
    loop,
    catalogue,
  });
  const calibration = await runtime.calibrations.factor(app, plan.model);
  const next = { request, added, plan, calibration, previous, receipt: previous.receipt };
  const unread = conversation.exchanges.length === 0 ? previous.receipt.history.kept : 0;
  const last = { trace: previous, refs: turn.latest.stored.refs };
  const renderings = await readRenderings(runtime, turn.stored, plan, last, unread);
  return { turn, progress, request, added, renderings, ...stepInputs(runtime, turn.stored, progress, next) };
}

/** A step is made for the same target as the window before, unless it names another. */
export function planStep(
  version: Version,
  opened: TurnRequest,
  request: StepRequest & { readonly client?: ClientBody },
  { target }: Trace,
  settings?: Settings,
): Plan {
  const { format = target.format, model = target.model, rawRequest = target.rawRequest } = request;
  const plan = planWindow(version, opened, {
    ...settings,
    ...target,
    format,
    model,
    rawRequest,
    isStep: true,
    toolChoice: request.toolChoice,
    client: request.client,
  });
  if (opened.brief !== undefined || plan.client || plan.target.format === "messages") return plan;
  throw defectAt(
    "request-invalid",
    "/format",
    "This turn has no brief, so it cannot become a provider's body.",
  );
}

interface NextStep extends Pick<LoadedStep, "request" | "added" | "plan" | "calibration"> {
  readonly previous: Trace;
  /** Of the window before. */
  readonly receipt: ReceiptHead;
}

export function stepInputs(runtime: Runtime, head: TurnHead, progress: Progress, next: NextStep): TurnInputs {
  const { opened, sections, tools, catalogue, conversation } = progress;
  const { plan, calibration, previous, receipt } = next;
  return {
    id: head.id,
    step: progress.step + 1,
    session: head.session,
    subject: head.subject,
    plan,
    calibration,
    brief: opened.brief,
    attachments: opened.attachments,
    loop: progress.loop.with(next.added),
    contents: { sections, tools, history: receipt.history, recalled: receipt.recall, skills: receipt.skills },
    catalogue,
    chosenBefore: previous.cut.held,
    conversation,
    fromSeq: previous.cut.fromSeq,
    trims: previous.cut.trims ?? NO_TRIMS,
    previous,
    warnings: [
      ...stepWarnings(next.request, previous),
      ...stopWarnings(next.request.providerMessages?.messages),
    ],
    toolCache: toolCacheFor(runtime, head, opened),
  };
}

function stepWarnings(request: StepRequest, { target, raw }: Trace): Warning[] {
  const { format, model } = request;
  if (target.model === undefined) return [];
  const warnings = [whyUnusable(request, raw.total) ?? []].flat();
  const vendorOf = (name: string): string | undefined => name.split("-")[0];
  const [from = "messages", to = from] = [target.format, format];
  if (model === undefined && from !== "messages" && to !== "messages" && vendorOf(from) !== vendorOf(to)) {
    const message = `The step changed provider but named no model, so the body is still for ${JSON.stringify(target.model)}.`;
    warnings.push({ code: "model-kept", message });
  }
  return warnings;
}
