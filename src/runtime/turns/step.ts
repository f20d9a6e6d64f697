import type { StepRequest, TurnRequest } from "../../../schemas/turn.js";
import { Defect, defectAt } from "../../core/defect.js";
import { type Chunk, Passage } from "../../core/passage.js";
import type { SectionReceipt, Warning } from "../../core/receipt.js";
import type { OfferedTools } from "../../core/tools.js";
import { implausibleUsage } from "../usage/calibrations.js";
import { claimFor, firstResult } from "../idempotency.js";
import { packWindow } from "../../records/record-window.js";
import { ropeOf, stringsOf, type Text } from "../../base/rope.js";
import type { Trace } from "../../records/window-record.js";
import { runStage } from "../run-sliced.js";
import { paced, type Pausable } from "../../base/pace.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { heldConversation } from "../sources/held-conversation.js";
import { readBackTo, tailAt } from "../sources/sources.js";
import { Tail } from "../sources/stored-conversation.js";
import { limitOf, type Plan, planWindow, writerFor } from "../../window/plan.js";
import { printOf, type WrittenSection } from "../../window/section-text.js";
import { type Step, writeStep } from "../../window/step.js";
import { type Conversation, renderAhead } from "../../window/write-past.js";
import { Answer, answerAgain, replyTo } from "./answer.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { readLoopMessages } from "./loop-messages.js";
import { RecordedTurn } from "./recorded.js";
import { reportUsage } from "../usage/report-usage.js";

/** Adds the model's calls and their results to a turn, and answers its next window. */
export function stepTurn(runtime: Runtime, id: string, request: StepRequest, call?: Call): Promise<Answer> {
  // These messages answer one window. If another step gets in first, they may not be added after it.
  let { afterStep } = request;
  return untilWritten(async () => {
    const turn = await RecordedTurn.find(runtime, id, call);
    const { app, latestStep, sessionId, epoch } = turn.stored;
    const claim = await claimFor(runtime, call, app, ["turns", id, "steps"], request);
    const first = await firstResult(runtime, claim);
    if (first !== undefined) {
      const window = turn.steps[Number(first) - 1];
      return window ? answerAgain(turn.stored, window) : AGAIN;
    }
    checkOpen(turn, (afterStep ??= latestStep));

    const { step, messages } = await prepareStep(runtime, turn, request);
    await renderAhead(step.conversation, step.writer, { tokens: limitOf(step.plan) });
    const window = await writeStep(runtime.caches, step);

    const input = await runStage(() => ropeOf(request));
    const added = await runStage(() => ropeOf(messages));
    const { written, ...write } = await packWindow(runtime.caches, {
      app,
      session: sessionId === undefined ? undefined : { id: sessionId, epoch },
      window,
      createdAt: runtime.now(),
      input,
      traceparent: call?.traceparent,
      beside: [turn.opening.stored, turn.latest.stored],
      kind: { step: latestStep + 1, messages: added },
    });
    const outcome = await runtime.store.turns.step(id, {
      ...write,
      epoch,
      claim: claim && { ...claim, resultId: String(latestStep + 1) },
    });
    if (outcome !== "written") return AGAIN;
    written();
    await reportUsage(runtime, turn, request.usage);
    return new Answer(id, app, replyTo(window), window.receipt, true);
  });
}

function checkOpen({ stored }: RecordedTurn, afterStep: number): void {
  if (stored.finish)
    throw new Defect("conflict", "This turn is finished and takes no more steps. Open a new one.");
  if (afterStep === stored.latestStep) return;
  const message =
    `The turn's latest step is ${stored.latestStep}, not ${afterStep}, so these messages were not added. ` +
    "Read the turn to see what it holds.";
  throw defectAt("conflict", "/afterStep", message);
}

async function prepareStep(
  runtime: Runtime,
  turn: RecordedTurn,
  request: StepRequest,
): Promise<{ step: Step; messages: Step["loop"] }> {
  const { id, app, version, session, subject, latestStep } = turn.stored;
  const opened = await turn.request();
  const loop = await turn.loop();
  const messages = await readLoopMessages(turn, request, loop);
  if (messages.length === 0 && request.format === undefined && request.model === undefined) {
    throw defectAt(
      "request-invalid",
      "/messages",
      "A step needs messages, providerMessages, or another format or model.",
    );
  }

  const { opening } = turn;
  const previous = turn.latest.record;
  const plan = planWindow(await runtime.versions.resolve(app, version), opened, {
    ...previous.target,
    format: request.format ?? previous.target.format,
    model: request.model ?? previous.target.model,
    rawRequest: request.rawRequest ?? previous.target.rawRequest,
  });
  if (opened.brief === undefined && plan.target.format !== "messages") {
    throw defectAt(
      "request-invalid",
      "/format",
      "This turn has no brief, so it cannot become a provider's body.",
    );
  }
  const tools = await frozenTools(turn, opened);
  const step: Step = {
    identity: {
      id,
      step: latestStep + 1,
      session,
      subject,
      brief: opened.brief,
      attachments: opened.attachments,
    },
    plan,
    writer: writerFor(runtime.caches, plan, tools),
    factor: await runtime.calibrations.factor(app, plan.model),
    tools,
    sections: await paced(frozenSections(opening.record.receipt.sections, await opening.sectionTexts())),
    conversation: await keptConversation(runtime, turn, opened, plan),
    loop: [...loop, ...messages],
    previous,
    warnings: stepWarnings(request, previous),
  };
  return { step, messages };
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

async function frozenTools(
  turn: RecordedTurn,
  { tools = [], deliverable }: TurnRequest,
): Promise<OfferedTools> {
  const all = await turn.tools();
  const declared = all.length - tools.length - (deliverable ? 1 : 0);
  return { declared: all.slice(0, declared), added: all.slice(declared) };
}

function* frozenSections(
  receipts: readonly SectionReceipt[],
  texts: readonly Text[],
): Pausable<WrittenSection[]> {
  const sections: WrittenSection[] = [];
  for (const [index, receipt] of receipts.entries()) {
    const text = texts[index];
    if (!text) continue;
    const chunks: Chunk[] = [];
    for (const part of stringsOf(text)) {
      chunks.push({ text: part });
      yield;
    }
    sections.push({ receipt, text, passage: new Passage(chunks), print: printOf(receipt.id, text) });
  }
  return sections;
}

/** The past exchanges that the turn's latest window held, whatever the session has gained since. */
async function keptConversation(
  runtime: Runtime,
  turn: RecordedTurn,
  opened: TurnRequest,
  plan: Plan,
): Promise<Conversation> {
  const { app, session, sessionId } = turn.stored;
  const { fromSeq } = turn.latest.record.cut;
  const { length } = turn.seen;
  if (plan.isHeld) {
    const { exchanges } = await heldConversation(runtime.caches, opened, plan.version.definition);
    return new Tail(length, exchanges).from(fromSeq);
  }
  if (session === undefined || sessionId === undefined) return new Tail(0);

  const tail = await readBackTo(
    runtime,
    sessionId,
    tailAt(runtime, app, session, sessionId, length),
    fromSeq,
  );
  return tail.from(fromSeq);
}
