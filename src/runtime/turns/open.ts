import type { TurnRequest } from "../../../schemas/turn.js";
import { admit } from "../../core/admit.js";
import { Defect, defectAt } from "../../core/defect.js";
import type { TurnHead } from "../../store/store.js";
import { claimFor, firstResult } from "../idempotency.js";
import { packWindow } from "../../records/record-window.js";
import { parseTrace, type Seen } from "../../records/window-record.js";
import { runStage } from "../run-sliced.js";
import { paced } from "../../base/pace.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { heldConversation } from "../sources/held-conversation.js";
import { keepSession, readSources } from "../sources/sources.js";
import { Tail } from "../sources/stored-conversation.js";
import { planWindow } from "../../window/plan.js";
import { Answer, answerAgain, replyTo, replyWithSections } from "./answer.js";
import { compose, tokensToRead } from "./compose.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { cutPointOf, usableCut } from "./cut-point.js";
import { checkFor } from "./deliverable.js";
import { inputOf } from "./input.js";
import { childLineage, rootLineage } from "./lineage.js";
import { RecordedTurn } from "./recorded.js";

/** Admits a turn, assembles and fits its window, and answers once that is durably recorded. */
export function openTurn(runtime: Runtime, request: TurnRequest, call?: Call): Promise<Answer> {
  return untilWritten(() => attempt(runtime, request, call));
}

async function attempt(runtime: Runtime, request: TurnRequest, call?: Call): Promise<Answer | typeof AGAIN> {
  const { parent, session } = request;
  const lineage =
    parent === undefined ? rootLineage(request, call) : await childLineage(runtime, request, parent, call);
  const { app, subject } = lineage;
  const claim = request.dryRun ? undefined : await claimFor(runtime, call, app, ["turns"], request);
  const firstId = claim && (await firstResult(runtime, claim));
  if (firstId !== undefined) return firstAnswer(runtime, firstId);

  const version = await runtime.versions.resolve(app, lineage.version, call);
  const scope = await runStage(() => admit(version.definition.ambient, lineage.scope));
  const plan = planWindow(version, request);
  if (request.deliverable) await checkFor(request.deliverable, runtime.limits);
  const held = plan.isHeld ? await heldConversation(runtime.caches, request, version.definition) : undefined;

  const sources = await readSources(runtime, {
    app,
    session,
    subject,
    tokens: held ? 0 : tokensToRead(plan),
  });
  if (sources.session && sources.session.subject !== subject) throw notTheOwner(sources.session.subject);
  const { view } = sources;
  const conversation = held ?? view?.tail ?? new Tail(0);
  checkSummary(request, conversation.length);
  const previous = sources.lastWindow && parseTrace(sources.lastWindow);
  const cut = usableCut(plan, previous, conversation);
  const summary = request.summary ?? (held ? undefined : view?.summary);
  const cutPoint = cut && (await cutPointOf(runtime, cut, request, view));

  const head: TurnHead = {
    id: runtime.newId(),
    app,
    version: version.version,
    agent: request.agent,
    session,
    sessionId: session === undefined ? undefined : (view?.id ?? runtime.newId()),
    subject,
    parent,
    tags: request.tags,
    createdAt: runtime.now(),
  };
  const { window, conversation: read } = await compose(runtime, {
    id: head.id,
    now: head.createdAt,
    plan,
    request,
    scope,
    factor: await runtime.calibrations.factor(app, plan.model),
    subject: { name: subject, view: sources.subject },
    conversation,
    sessionId: view?.id,
    summary,
    cutPoint,
    previous,
  });
  if (session !== undefined && view && read instanceof Tail) {
    const kept = { id: view.id, tail: read, summary: view.summary, heldSummary: cutPoint?.summary };
    keepSession(runtime, app, session, kept, window.trace.cut.fromSeq);
  }
  if (request.dryRun) return new Answer(head.id, app, replyWithSections(window), window.receipt, false);

  const seen: Seen = {
    length: conversation.length,
    summaryRevision: held ? undefined : view?.summary?.revision,
    subject: sources.subject.subject,
    scope: parent === undefined ? undefined : lineage.scope,
    cut,
  };
  const input = await paced(inputOf(request, held, window.known));
  const write = await packWindow(runtime.caches, {
    app,
    session: head.sessionId === undefined ? undefined : { id: head.sessionId, epoch: sources.session?.epoch },
    window,
    createdAt: head.createdAt,
    input,
    traceparent: call?.traceparent,
    beside: sources.lastWindow ? [sources.lastWindow] : [],
    kind: { seen },
  });
  const outcome = await runtime.store.turns.open({
    window: write.window,
    appPieces: write.appPieces,
    ownPieces: write.ownPieces,
    head,
    epoch: sources.session?.epoch,
    subjectId: seen.subject?.id,
    summaryRevision: cut?.summaryRevision ?? seen.summaryRevision,
    claim: claim && { ...claim, resultId: head.id },
  });
  if (outcome !== "written") return AGAIN;
  write.written();
  return new Answer(head.id, app, replyTo(window), window.receipt, true);
}

async function firstAnswer(runtime: Runtime, id: string): Promise<Answer> {
  try {
    const turn = await RecordedTurn.find(runtime, id);
    return await answerAgain(turn.stored, turn.opening);
  } catch (error) {
    if (!(error instanceof Defect) || error.defect !== "not-found") throw error;
    throw new Defect(
      "conflict",
      "The turn that this Idempotency-Key opened has been deleted. Use a new key.",
    );
  }
}

function notTheOwner(owner: string | undefined): Defect {
  const message =
    owner === undefined
      ? "This session belongs to no subject. Leave subject out, or use another session."
      : "This session belongs to a subject that this turn does not name. Name that subject, or use another session.";
  return defectAt("conflict", "/subject", message);
}

function checkSummary({ summary }: TurnRequest, length: number): void {
  if (!summary || summary.throughSeq <= length) return;
  const message = `The conversation has only ${length} messages. Give the seq of the last one that the summary covers.`;
  throw defectAt("request-invalid", "/summary/throughSeq", message);
}
