import type { TurnRequest } from "../../../schemas/turn.js";
import type { Message } from "../../core/message.js";
import type { Recall } from "../../core/recall.js";
import type { SeenIndex, Snapshot } from "../../records/window-record.js";
import { printOf } from "../../search/message-entry.js";
import type { Reach } from "../../search/message-index.js";
import { followsUp, inContext, type MessageQuery, queryOf } from "../../search/message-query.js";
import type { TurnHead } from "../../store/store.js";
import { type Conversation, isWhole } from "../../window/inputs.js";
import { limitOf, type Plan } from "../../window/plan.js";
import { messagesOf } from "../embeddings/corpus.js";
import type { QueryMeaning } from "../embeddings/query-meaning.js";
import type { Runtime } from "../runtime.js";
import { nowOf } from "../turn-clock.js";
import { findQuotes } from "./find-quotes.js";
import { readIndex } from "./read-index.js";
import type { Search } from "./read-quotes.js";

export interface SearchingTurn {
  readonly head: TurnHead;
  readonly opened: TurnRequest;
  readonly plan: Plan;
  readonly conversation: Conversation;
  readonly meaning: QueryMeaning;
}

/** What a turn may recall, and the state of the index that it came from. A replay gives what its turn has `seen`. */
export async function loadRecall(
  runtime: Runtime,
  turn: SearchingTurn,
  seen?: Snapshot,
): Promise<(Recall & { readonly seen: SeenIndex }) | undefined> {
  const { head, opened, plan, conversation } = turn;
  const { brief, timeZone } = opened;
  const budgetTokens = Math.min(plan.budget.recallTokens, limitOf(plan));
  if (budgetTokens <= 0 || brief === undefined || head.aside) return undefined;

  // A turn that did not recall has only its time to tell what came later.
  const past = seen && (seen.index ? { revision: seen.index.revision } : { storedBefore: head.createdAt });
  const search = await searchFor(runtime, turn, brief, past);
  const { index, within, revision } = search;
  const isKnown = (term: string): boolean =>
    index.terms.holdersOf(term).some((at) => within[at] && index.says(at));
  if (followsUp(brief, search.query, isKnown))
    search.query = inContext(search.query, await lastSaid(conversation));
  const quotes = await findQuotes(runtime, search, budgetTokens, seqsHere(turn, search));
  return { quotes, timeZone, seen: { epoch: index.epoch, revision } };
}

/** A search of what `recallFrom` lets a turn see. */
export async function searchFor(runtime: Runtime, turn: SearchingTurn, text: string, past?: Partial<Reach>) {
  const { head, opened, plan, conversation } = turn;
  const { sessionId } = head;
  const { index, revision } = await readIndex(runtime, head);
  const within = index.within({
    revision,
    ...past,
    own:
      sessionId === undefined
        ? undefined
        : { sessionId, length: plan.isHeld ? Infinity : conversation.length },
    onlyOwn: plan.settings.recallFrom === "session",
  });
  const query: MessageQuery = {
    ...queryOf({ text, now: nowOf(opened, head), timeZone: opened.timeZone }),
    meaning: await turn.meaning.in(() => [messagesOf(runtime, head, index, within)]),
  };
  return { searcher: head, index, revision, within, query, definition: plan.version.definition };
}

/** The question and the answer of the latest exchange. */
async function lastSaid(conversation: Conversation): Promise<string[]> {
  let last = conversation.exchanges.at(-1);
  for (let tokens = 2000; conversation.length > 0 && !(last && isWhole(last)); tokens *= 2) {
    await conversation.readEarlier?.(tokens);
    last = conversation.exchanges.at(-1);
  }
  const textOf = (role: Message["role"]) =>
    last?.messages.findLast((each) => each.role === role && each.content);
  return [textOf("user"), textOf("assistant")].map((message) => message?.content ?? "");
}

/**
 * The `seq` of each text that the window might hold. They are known by their text, since a fork holds copies, and
 * a caller's own history has other numbers than the stored one.
 */
function seqsHere(
  { head, plan, conversation }: SearchingTurn,
  { index, within }: Search,
): Map<number, number> {
  const seqs = new Map<number, number>();
  if (plan.isHeld) {
    for (const { firstSeq, messages } of conversation.exchanges)
      messages.forEach((message, offset) => seqs.set(printOf(message), firstSeq + offset));
    return seqs;
  }
  // Results may be folded and the latest exchange cut, so only the rest of what was said tells how far it can reach.
  const limit = limitOf(plan);
  let left = 1.5 * limit;
  for (const [message, seq] of index.backwards(head.sessionId ?? "", within)) {
    const print = index.prints[message] as number;
    if (!seqs.has(print)) seqs.set(print, seq);
    if (index.says(message) && (left -= Math.min(index.tokens[message] as number, limit / 8) + 1) < 0) break;
  }
  return seqs;
}
