import { paced } from "../../base/pace.js";
import { inputOf } from "../../records/input.js";
import { packWindow } from "../../records/record-window.js";
import { isFrozen } from "../../window/inputs.js";
import { briefText } from "../../window/write/payload.js";
import type { Reply } from "../../window/write/write.js";
import type { Call } from "../access.js";
import type { PendingClaim } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import { firstWordsOf } from "../sessions/title.js";
import { keepLastWindow } from "../sources/last-window.js";
import { keepCopy } from "../sources/session-copy.js";
import { AGAIN } from "../until-written.js";
import { leaveTally } from "../usage/new-tallies.js";
import { reportUsage, usageIn } from "../usage/report-usage.js";
import { Answer, unrecordedAnswer } from "./answer.js";
import { KnownPieces } from "./known-pieces.js";
import type { LoadedOpening } from "./load-opening.js";
import type { LoadedStep } from "./load-step.js";
import { advanced, keepProgress } from "./progress.js";
import { sharedShelf } from "./shared-shelf.js";

interface CallFacts extends Call {
  readonly claim?: PendingClaim;
}

/** Stores a turn with its first window, unless it is a dry run. */
export async function recordOpening(
  runtime: Runtime,
  inputs: LoadedOpening,
  reply: Reply,
  { claim, traceparent, wantsBytes }: CallFacts,
): Promise<Answer | typeof AGAIN> {
  const { request, head, seen, stored, held, conversation, contents } = inputs;
  if (stored.copy?.length === seen.length && !held && !isFrozen(contents)) {
    const copy = {
      ...stored.copy,
      exchanges: conversation.exchanges,
      heldSummary: contents.waitingSummary && contents.summary,
    };
    keepCopy(runtime, head, copy, reply.window.reachedSeq);
  }
  if (request.dryRun) return unrecordedAnswer(reply);

  const epoch = stored.session?.epoch;
  const shared = sharedShelf(runtime, head, held);
  const known = new KnownPieces(runtime.caches, head, {
    epoch,
    neighbours: stored.lastWindow ? [stored.lastWindow] : [],
    refs: shared?.refs,
    isShared: (head.sessionId ?? shared?.shelfId) !== undefined,
  });
  const input = await paced(inputOf(request, held?.exchanges, briefText(reply.window)));
  const packed = await paced(
    packWindow(known.packer, reply, { createdAt: head.createdAt, input, traceparent, seen }),
  );
  const writing = runtime.store.turns.open({
    head: shared?.shelfId ? { ...head, shelfId: shared.shelfId } : head,
    sharesWith: shared?.sharesWith,
    firstWords: firstWordsOf(request.brief),
    epoch,
    subjectId: seen.subject?.id,
    indexEpoch: seen.index?.epoch,
    summaryRevision: seen.cut?.summaryRevision ?? seen.summaryRevision,
    claim: claim && { ...claim, resultId: head.id },
    ...packed,
  });
  const answer = Answer.to(reply);
  const [outcome] = await Promise.all([writing, wantsBytes && answer.toParts()]);
  shared?.settle(outcome === "written" ? known.packer.edges : undefined);
  if (outcome !== "written") return AGAIN;
  known.rememberWritten();
  inputs.ambient?.keep(reply.window.sections);
  keepLastWindow(runtime, head, {
    turnId: head.id,
    step: 0,
    trace: reply.window.trace,
    refs: packed.window.refs,
    hadNews: stored.hadNews ?? false,
  });
  leaveTally(runtime, head, reply, traceparent);
  return answer;
}

export async function recordStep(
  runtime: Runtime,
  { turn, progress, step, request, added }: LoadedStep,
  reply: Reply,
  { claim, traceparent }: CallFacts,
): Promise<Answer | typeof AGAIN> {
  const { id, epoch, sessionId, shelfId } = turn.stored;
  const known = new KnownPieces(runtime.caches, turn.stored, {
    epoch,
    neighbours: [turn.opening.stored, turn.latest.stored],
    // A history that the opening stored in large pieces stays in them.
    isShared: (sessionId ?? shelfId) !== undefined || turn.seen.length === 0,
  });
  const recording = {
    createdAt: runtime.now(),
    input: request,
    traceparent,
    messages: added,
    usage: usageIn(request) ?? null,
  };
  const outcome = await runtime.store.turns.step(id, {
    epoch,
    claim: claim && { ...claim, resultId: String(step) },
    ...(await paced(packWindow(known.packer, reply, recording))),
  });
  if (outcome !== "written") return AGAIN;
  known.rememberWritten();
  keepProgress(runtime, turn, advanced(progress, reply.window, added), reply.window);
  await reportUsage(runtime, turn, request);
  return Answer.to(reply);
}
