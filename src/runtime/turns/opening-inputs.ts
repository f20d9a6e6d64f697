import type { TurnRequest } from "../../../schemas/turn.js";
import type { JsonObject } from "../../base/json.js";
import { paced } from "../../base/pace.js";
import { admit } from "../../core/admit.js";
import { defectAt } from "../../core/defect.js";
import type { Scope } from "../../core/definition.js";
import type { Recall } from "../../core/recall.js";
import type { Warning } from "../../core/receipt.js";
import type { Settings } from "../../core/settings.js";
import type { Snapshot } from "../../records/window-record.js";
import type { TurnHead } from "../../store/store.js";
import { catalogueFor } from "../../window/catalogue/catalogue.js";
import { briefMessages, type Conversation, type Sources, type TurnInputs } from "../../window/inputs.js";
import { Loop } from "../../window/loop.js";
import { type Plan, planWindow, type Version } from "../../window/plan.js";
import type { ToolCache } from "../../window/render/tools.js";
import { type Trace, trimsAfter } from "../../window/trace.js";
import { builtinSpecs } from "../builtins/index.js";
import type { Owner } from "../caches.js";
import { rankedBy } from "../embeddings/corpus.js";
import { meaningWarnings, type QueryMeaning } from "../embeddings/query-meaning.js";
import type { Runtime } from "../runtime.js";
import { type SessionCopy, summaryAt } from "../sources/session-copy.js";
import type { SubjectEntries } from "../sources/subject-entries.js";
import { nowOf } from "../turn-clock.js";

/** The gate that every turn passes first, and the plan of one that has. */
export async function admitTurn(
  version: Version,
  request: TurnRequest,
  sent: JsonObject | undefined,
  overrides?: Settings,
): Promise<{ scope: Scope; plan: Plan }> {
  const scope = await paced(admit(version.definition.ambient, sent));
  return { scope, plan: planWindow(version, request, overrides) };
}

/** What an opening has read, whether now or when it was recorded. */
export interface Opening {
  readonly head: TurnHead;
  readonly request: TurnRequest;
  readonly plan: Plan;
  readonly scope: Scope;
  readonly ambient?: Sources["ambient"];
  readonly seen: Snapshot;
  readonly entries: SubjectEntries;
  readonly conversation: Conversation;
  readonly copy?: Pick<SessionCopy, "id" | "summary" | "heldSummary">;
  readonly calibration: number;
  readonly previous?: Trace;
  readonly recall?: Recall;
  readonly meaning: QueryMeaning;
  readonly warnings?: readonly Warning[];
}

export async function openingInputs(runtime: Runtime, opening: Opening): Promise<TurnInputs> {
  const { head, request, plan, scope, seen, entries, conversation, calibration } = opening;
  const { id, session, subject } = head;
  const { brief, attachments } = request;
  checkBrief(request, plan);
  const catalogue = await catalogueFor(plan, scope, request, runtime.caches.of("catalogues", head));
  const meaning = await opening.meaning.in(() => rankedBy(plan, head, entries));
  return {
    id,
    session,
    subject,
    plan,
    calibration,
    brief,
    attachments,
    loop: Loop.of(conversation.length + 1, briefMessages(request)),
    contents: {
      request,
      builtins: builtinSpecs(plan, catalogue),
      scope,
      ambient: opening.ambient,
      now: nowOf(request, head),
      recall: opening.recall,
      storedState: entries.state,
      memory: await entries.memoryFor(plan.version.definition.workspace, brief ?? "", meaning),
      ...(await summariesOf(runtime, opening)),
    },
    meaning,
    catalogue,
    chosenBefore: plan.layout.holdsStart ? seen.cut?.held : undefined,
    conversation,
    fromSeq: plan.layout.holdsStart && session !== undefined ? (seen.cut?.fromSeq ?? 1) : undefined,
    trims: trimsAfter(plan, seen.cut, conversation.length),
    previous: opening.previous,
    warnings: [...meaningWarnings(opening.meaning.seen()), ...(opening.warnings ?? [])],
    toolCache: toolCacheFor(runtime, head, request),
  };
}

/** A request's own tools may hold a user's text, and go with it. */
export function toolCacheFor(
  { caches }: Runtime,
  owner: Owner,
  { tools, deliverable }: TurnRequest,
): ToolCache {
  return caches.of("tools", tools || deliverable ? owner : { app: owner.app });
}

/** A stored summary waits while the history's start holds. One in the request is the caller's to time. */
async function summariesOf(
  runtime: Runtime,
  { request, plan, seen, copy }: Opening,
): Promise<Pick<Sources, "summary" | "waitingSummary">> {
  if (request.summary || plan.isHeld || !copy) return { summary: request.summary };
  const latest = await summaryAt(runtime, copy, seen.summaryRevision);
  const start = plan.layout.holdsStart ? seen.cut : undefined;
  // After a window with no history there is no cached history to lose.
  if (start?.anchor === undefined || start.summaryRevision === seen.summaryRevision)
    return { summary: latest };
  return { summary: await summaryAt(runtime, copy, start.summaryRevision), waitingSummary: latest };
}

function checkBrief({ brief, attachments }: TurnRequest, { target, client }: Plan): void {
  if (brief === undefined && !client && (target.format !== "messages" || attachments?.length)) {
    const message = 'Send the user\'s message as brief. Only format "messages" can do without one.';
    throw defectAt("request-invalid", "/brief", message);
  }
  if (target.rawRequest && target.format === undefined) {
    throw defectAt("request-invalid", "/rawRequest", "There is no request body without a format. Name one.");
  }
}
