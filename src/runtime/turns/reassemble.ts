import { admit } from "../../core/admit.js";
import type { Budget } from "../../core/settings.js";
import { join } from "../../base/rope.js";
import { runStage } from "../run-sliced.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { heldConversation } from "../sources/held-conversation.js";
import { readSummary, tailAt } from "../sources/sources.js";
import { Tail } from "../sources/stored-conversation.js";
import { SubjectView } from "../sources/subject-view.js";
import type { LoadedVersion } from "../apps/versions.js";
import { planWindow } from "../../window/plan.js";
import { replyWithSections } from "./answer.js";
import { compose } from "./compose.js";
import { cutPointOf } from "./cut-point.js";
import { RecordedTurn } from "./recorded.js";

export interface Changes {
  readonly version?: LoadedVersion;
  /** Over the turn's own, key by key. */
  readonly budget?: Budget;
}

/**
 * The JSON of a recorded turn's first window, assembled again with the clock, memory, state, history and
 * calibration that it saw. Nothing is recorded.
 */
export async function reassembleTurn(
  runtime: Runtime,
  id: string,
  changes: Changes,
  call?: Call,
): Promise<string> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const { app, session, sessionId, subject, createdAt } = turn.stored;
  const { seen } = turn;
  const request = await turn.request();
  const version = changes.version ?? (await runtime.versions.resolve(app, turn.stored.version));
  const sent = await turn.scope();
  const scope = await runStage(() => admit(version.definition.ambient, sent));
  const plan = planWindow(version, request, { budget: changes.budget });

  const entries =
    seen.subject && (await runtime.store.subjects.readEntries(seen.subject.id, seen.subject.revision));
  const isStored = session !== undefined && sessionId !== undefined;
  const stored = isStored
    ? { id: sessionId, summary: await readSummary(runtime, sessionId, seen.summaryRevision) }
    : undefined;
  const tail = isStored ? tailAt(runtime, app, session, sessionId, seen.length) : new Tail(0);
  const { receipt, target } = turn.opening.record;

  const { window } = await compose(runtime, {
    id,
    now: createdAt,
    plan,
    request,
    scope,
    // What was learnt of one model says nothing of another.
    factor:
      plan.target.model === target.model
        ? receipt.calibration
        : await runtime.calibrations.factor(app, plan.model),
    subject: { name: subject, view: entries ? new SubjectView(seen.subject, entries) : SubjectView.EMPTY },
    conversation: plan.isHeld ? await heldConversation(runtime.caches, request, version.definition) : tail,
    sessionId,
    summary: request.summary ?? stored?.summary,
    cutPoint:
      seen.cut && plan.target.layout === "cache"
        ? await cutPointOf(runtime, seen.cut, request, stored)
        : undefined,
  });
  return join(replyWithSections(window));
}
