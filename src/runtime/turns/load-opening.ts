import type { TurnRequest } from "../../../schemas/turn.js";
import { defectAt } from "../../core/defect.js";
import type { Snapshot } from "../../records/window-record.js";
import type { TurnHead } from "../../store/store.js";
import type { TurnInputs } from "../../window/inputs.js";
import { limitOf, type Plan } from "../../window/plan.js";
import { bindingStart } from "../../window/trace.js";
import type { Call } from "../access.js";
import { meaningOf } from "../embeddings/query-meaning.js";
import { loadRecall } from "../recall/load-recall.js";
import type { Runtime } from "../runtime.js";
import { checkEditable, seeSession, startAfterEdits } from "../sessions/edits.js";
import { type HeldConversation, heldConversation } from "../sources/held-conversation.js";
import { type LastAmbient, lastAmbient } from "../sources/last-ambient.js";
import { readSources, type StoredSources } from "../sources/read-sources.js";
import { NO_CONVERSATION, SessionReader } from "../sources/session-reader.js";
import { readRenderings } from "../sources/stored-renderings.js";
import { SubjectEntries } from "../sources/subject-entries.js";
import { bareVersion } from "../summaries/bare-version.js";
import { summaryWarnings } from "../summaries/schedule.js";
import { checkFor } from "./deliverable.js";
import type { Lineage } from "./lineage.js";
import { admitTurn, openingInputs } from "./opening-inputs.js";

/** A new turn's inputs, and what its record needs beside them. */
export interface LoadedOpening extends TurnInputs {
  readonly request: TurnRequest;
  readonly head: TurnHead;
  readonly seen: Snapshot;
  readonly stored: StoredSources;
  readonly held?: HeldConversation;
  readonly ambient?: LastAmbient;
}

const NOTHING_ASIDE = { entries: SubjectEntries.NONE, lastWindow: undefined, failedJobs: undefined };

/** Loads a new turn from its request and the store. */
export async function loadOpening(
  runtime: Runtime,
  request: TurnRequest,
  lineage: Lineage,
  call?: Call,
): Promise<LoadedOpening> {
  const { session, parent } = request;
  const { app, subject, aside } = lineage;
  const owner = { app, subject, session };
  const named = await runtime.versions.resolve(app, lineage.version, call);
  const version = aside ? bareVersion(named) : named;
  const { plan, scope } = await admitTurn(version, request, lineage.scope);
  checkEditable(request, plan.isHeld);
  if (request.deliverable) await checkFor(request.deliverable, runtime.limits);
  const held = plan.isHeld ? await heldConversation(runtime, owner, request, version.definition) : undefined;

  const stored = await readSources(runtime, owner, held ? 0 : tokensToRead(plan));
  const { copy, entries, lastWindow, failedJobs } = aside ? { ...stored, ...NOTHING_ASIDE } : stored;
  if (stored.session && stored.session.subject !== subject) throw notTheOwner(stored.session.subject);
  const view = held
    ? { length: held.length }
    : await seeSession(runtime, stored.session, copy?.summary, request.afterSeq);
  const reader =
    copy &&
    new SessionReader(
      runtime.store.sessions,
      { id: copy.id, name: session ?? "", edits: copy.edits },
      view.length,
      copy,
    );
  const conversation = held ?? reader ?? NO_CONVERSATION;
  checkSummary(request, conversation.length);

  const previous = lastWindow?.trace;
  const head: TurnHead = {
    id: runtime.newId(),
    ...owner,
    version: version.version,
    agent: request.agent,
    sessionId: session === undefined ? undefined : (copy?.id ?? runtime.newId()),
    parent,
    tags: request.tags,
    aside,
    createdAt: runtime.now(),
  };
  const calibration = await runtime.calibrations.factor(app, plan.model);
  const meaning = meaningOf(runtime, app, plan.settings.embeddings, request.brief);
  const recall = await loadRecall(runtime, { head, opened: request, plan, conversation, meaning });
  const seen: Snapshot = {
    subject: entries.subject,
    index: recall?.seen,
    scope: parent === undefined ? undefined : lineage.scope,
    cut: bindingStart(plan, startAfterEdits(previous?.cut, view), conversation),
    ...view,
  };
  const ambient = lastAmbient(runtime.caches, owner, plan, scope);
  const inputs = await openingInputs(runtime, {
    head,
    request,
    plan,
    scope,
    ambient: ambient?.sections,
    seen,
    entries,
    conversation,
    copy,
    calibration,
    previous,
    recall,
    meaning,
    warnings: summaryWarnings(failedJobs, plan),
  });
  const renderings = await readRenderings(runtime, head, plan, lastWindow, stored.newMessages);
  return {
    request,
    head,
    seen: { meaning: meaning.seen(), ...seen },
    stored,
    held,
    ambient,
    renderings,
    ...inputs,
  };
}

const TOKENS_IN_A_LONG_MESSAGE = 300;

/** How much of a stored conversation to read at first: what can fit, unless views or caps shrink it. */
function tokensToRead(plan: Plan): number {
  return Math.max(0, Math.min(limitOf(plan), (plan.memoryWindow ?? Infinity) * TOKENS_IN_A_LONG_MESSAGE));
}

function notTheOwner(owner: string | undefined): Error {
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
