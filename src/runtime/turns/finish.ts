import type { Finished, FinishRequest, Usage } from "../../../schemas/turn.js";
import { Defect } from "../../core/defect.js";
import { parseExact, RawJson, stringifyExact } from "../../base/json.js";
import { type Message, withoutTime } from "../../core/message.js";
import { stopWarnings } from "../../providers/output.js";
import type { StoredTurn } from "../../store/store.js";
import { claimFor, firstResult } from "../idempotency.js";
import { additionOf, sessionChanged } from "../sessions/edits.js";
import { appendToCopy } from "../sources/session-copy.js";
import { summaryJobs } from "../summaries/schedule.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { appendsExchange, planWindow } from "../../window/plan.js";
import { AGAIN, untilWritten } from "../until-written.js";
import { checkDelivered } from "./deliverable.js";
import { readLoopMessages } from "./loop-messages.js";
import { dropProgress, exchangeOf } from "./progress.js";
import { RecordedTurn } from "./recorded.js";
import { reportUsage, usageIn } from "../usage/report-usage.js";
import { tracedFinish } from "../usage/spans.js";

/** What is stored of a finish. */
interface FinishRecord {
  /** Those that the finish itself brought or, where they now end a session, how many they are. */
  readonly messages: readonly Message[] | number;
  readonly appended: number;
  readonly usage?: Usage;
  readonly deliverable?: unknown;
}

/** Checks the deliverable, then appends the brief and the whole loop to the stored session in one write. */
export function finishTurn(
  runtime: Runtime,
  id: string,
  request: FinishRequest = {},
  call?: Call,
): Promise<Finished> {
  let step: number | undefined;
  return untilWritten(async () => {
    const turn = await RecordedTurn.find(runtime, id, call);
    const { app, sessionId, latestStep, finish } = turn.stored;
    const claim = await claimFor(runtime, call, app, ["turns", id, "finish"], request);
    if ((await firstResult(runtime, claim)) !== undefined) return finish ? finishedOf(id, finish) : AGAIN;
    if (finish)
      throw new Defect("conflict", "This turn is already finished, and nothing was added. Open a new one.");
    if ((step ??= latestStep) !== latestStep) {
      throw new Defect(
        "conflict",
        "A step was added while the turn was being finished. Read the turn, then finish it.",
      );
    }

    const { opened, messages: earlier } = await exchangeOf(runtime, turn);
    const plan = planWindow(await runtime.versions.resolve(app, turn.stored.version), opened);
    const messages = await readLoopMessages(turn, request, { opened, plan, loop: { messages: earlier } });
    const loop = [...earlier, ...messages];
    const deliverable = await checkDelivered(opened.deliverable, request.deliverable, loop, runtime.limits);
    const appends = sessionId !== undefined && appendsExchange(opened);
    const addition = appends
      ? await additionOf(runtime, turn.stored, turn.seen, loop, request.ifUnchanged)
      : { messages: [] };

    const record: FinishRecord = {
      messages: appends ? messages.length : messages.map(withoutTime),
      appended: addition.messages.length,
      usage: usageIn(request),
      deliverable,
    };
    const written = { at: runtime.now(), json: stringifyExact(record) };
    const outcome = await tracedFinish({ id, plan, call, usage: record.usage }, () =>
      runtime.store.turns.finish({
        turnId: id,
        step: latestStep,
        json: written.json,
        ...addition,
        jobs: appends ? summaryJobs(turn, plan, addition.messages, messages.length) : [],
        now: written.at,
        claim: claim && { ...claim, resultId: id },
      }),
    );
    if (outcome === "stale" || outcome === "claimed") return AGAIN;
    if (outcome === "grown") throw sessionChanged(turn.seen);
    dropProgress(runtime, turn);
    // The gateway's turns hold their own history, and read no copy.
    if (outcome.lastSeq && !plan.isHeld)
      await appendToCopy(runtime, turn.stored, turn.seen, addition.messages, outcome.lastSeq);
    const finished = finishedOf(id, { lastSeq: outcome.lastSeq, ...written });
    const warning = await reportUsage(runtime, turn, request);
    const warnings = [...(warning ? [warning] : []), ...stopWarnings(request.providerMessages?.messages)];
    return warnings.length > 0 ? { ...finished, warnings } : finished;
  });
}

type StoredFinish = NonNullable<StoredTurn["finish"]>;

/** A finish as a recorded turn shows it. */
export async function describeFinish(
  { store }: Runtime,
  { id, sessionId = "" }: StoredTurn,
  finish: StoredFinish,
): Promise<object> {
  const { messages: held, usage } = parseExact(finish.json) as FinishRecord;
  const { id: _id, ...finished } = finishedOf(id, finish);
  if (typeof held !== "number") return { ...finished, messages: held, usage };
  const stored =
    held === 0
      ? []
      : await store.sessions.listMessages(sessionId, (finish.lastSeq ?? 0) - held, held, finish.edits ?? 0);
  return { ...finished, messages: stored.map(({ json }) => new RawJson(json)), usage };
}

function finishedOf(id: string, { at, json, lastSeq }: StoredFinish): Finished {
  const { appended, deliverable } = parseExact(json) as FinishRecord;
  return {
    id,
    finishedAt: new Date(at).toISOString(),
    appended,
    ...(appended > 0 && { lastSeq }),
    ...(deliverable !== undefined && { deliverable }),
  };
}
