import type { TurnRequest } from "../../../schemas/turn.js";
import type { Settings } from "../../core/settings.js";
import type { RecordedWindow } from "../../records/unpack.js";
import type { Conversation, TurnInputs } from "../../window/inputs.js";
import type { Plan, Version } from "../../window/plan.js";
import { bindingStart, type Trace } from "../../window/trace.js";
import { recordedMeaning } from "../embeddings/query-meaning.js";
import { loadRecall } from "../recall/load-recall.js";
import type { Runtime } from "../runtime.js";
import { startAfterEdits } from "../sessions/edits.js";
import { heldConversation } from "../sources/held-conversation.js";
import { copyOf } from "../sources/session-copy.js";
import { NO_CONVERSATION, SessionReader } from "../sources/session-reader.js";
import { SubjectEntries } from "../sources/subject-entries.js";
import { bareVersion } from "../summaries/bare-version.js";
import { admitTurn, openingInputs } from "./opening-inputs.js";
import type { RecordedTurn } from "./recorded.js";

export interface Changes {
  readonly version?: Version;
  /** Over the turn's own, key by key. */
  readonly settings?: Settings;
  /** In place of the one that opened the turn. */
  readonly request?: TurnRequest;
  /** The last window of the turn before, where that was made again too. It takes the place of the recorded one. */
  readonly previous?: Trace;
}

/** Loads a recorded turn's opening with the clock, memory, state, history and calibration that it saw. */
export async function loadRecorded(
  runtime: Runtime,
  turn: RecordedTurn,
  changes: Changes,
): Promise<TurnInputs> {
  const { stored: head } = turn;
  const request = changes.request ?? (await turn.request());
  const named = changes.version ?? (await runtime.versions.resolve(head.app, head.version));
  const version = head.aside ? bareVersion(named) : named;
  const { plan, scope } = await admitTurn(version, request, await turn.scope(), changes.settings);
  const { subject } = turn.seen;
  const { previous } = changes;
  const conversation = await conversationOf(runtime, turn, request, plan);
  const seen = previous
    ? { ...turn.seen, cut: bindingStart(plan, startAfterEdits(previous.cut, turn.seen), conversation) }
    : turn.seen;
  const meaning = recordedMeaning(plan.settings.embeddings, seen.meaning);
  return openingInputs(runtime, {
    head,
    request,
    plan,
    scope,
    seen,
    entries: subject
      ? new SubjectEntries(subject, await runtime.store.subjects.readEntries(subject.id, subject.revision))
      : SubjectEntries.NONE,
    conversation,
    previous,
    recall: await loadRecall(runtime, { head, opened: request, plan, conversation, meaning }, seen),
    meaning,
    copy: head.sessionId === undefined ? undefined : { id: head.sessionId },
    calibration: await calibrationSeen(runtime, plan, turn.opening),
  });
}

/** What was learnt of one model says nothing of another. */
export async function calibrationSeen(
  runtime: Runtime,
  plan: Plan,
  { record }: RecordedWindow,
): Promise<number> {
  if (plan.target.model === record.target.model) return record.receipt.calibration;
  return runtime.calibrations.factor(plan.version.app, plan.model);
}

/** The conversation as it stood when the turn opened, whatever has become of the session since. */
export async function conversationOf(
  runtime: Runtime,
  { stored, seen }: RecordedTurn,
  request: TurnRequest,
  plan: Plan,
): Promise<Conversation> {
  const { session: name, sessionId: id } = stored;
  if (plan.isHeld) return heldConversation(runtime, stored, request, plan.version.definition);
  if (name === undefined || id === undefined) return NO_CONVERSATION;
  const { edits = 0 } = seen;
  const copy = copyOf(runtime, stored);
  return new SessionReader(
    runtime.store.sessions,
    { id, name, edits },
    seen.length,
    copy?.id === id && copy.edits === edits ? copy : undefined,
  );
}
