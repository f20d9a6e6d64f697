import { type Pausable, paced } from "../../base/pace.js";
import type { Tool } from "../../core/definition.js";
import { type Exchange, lastSeqOf } from "../../core/exchange.js";
import type { Attachment } from "../../core/message.js";
import { pairCalls, withAnswered } from "../../core/pairing.js";
import { throughViews } from "../../core/show.js";
import { transcribe } from "../../core/transcript.js";
import { isWhole } from "../../window/inputs.js";
import { argumentTexts } from "../../window/trim/arguments.js";
import { type Address, addressOf, handleOf, ownerOf } from "../../window/trim/handles.js";
import { proofOf } from "../../window/trim/leave-out.js";
import type { AskingTurn } from "./builtin.js";

interface Found {
  readonly text: string;
  readonly attachments?: readonly Attachment[];
}

/** The whole text that a handle names in this turn's conversation, as its tool's view shows it. */
export async function textBehind(handle: string, turn: AskingTurn): Promise<Found | undefined> {
  const address = addressOf(handle);
  const exchange = address && (await exchangeWith(address, turn));
  if (!address || !exchange) return undefined;
  const { app, definition } = turn.plan.version;
  const owner = ownerOf(app, turn.subject, turn.session);
  return paced(
    find(address, exchange, definition.tools, (proof) => handleOf(address, owner, proof) === handle),
  );
}

const TOKENS_A_READ = 8000;

async function exchangeWith(
  address: Address,
  { conversation, loop }: AskingTurn,
): Promise<Exchange | undefined> {
  const { seq } = address;
  const lastSeq = address.of === "messages" ? address.throughSeq : seq;
  if (seq > conversation.length) return { firstSeq: loop.firstSeq, messages: loop.messages };
  if (seq < 1 || lastSeq < seq || lastSeq > conversation.length) return undefined;
  const past = conversation.upTo?.(lastSeq) ?? conversation;
  for (let tokens = TOKENS_A_READ; ; tokens *= 2) {
    const exchange = past.exchanges.find((each) => lastSeqOf(each) >= lastSeq);
    if ((exchange && isWhole(exchange)) || !past.readEarlier) return exchange;
    await past.readEarlier(tokens);
  }
}

function* find(
  address: Address,
  exchange: Exchange,
  tools: ReadonlyMap<string, Tool>,
  isProof: (text: string) => boolean,
): Pausable<Found | undefined> {
  const { seq } = address;
  const at = seq - exchange.firstSeq;
  const message = exchange.messages[at];
  if (!message) return undefined;

  if (address.of === "messages") {
    const left = {
      firstSeq: seq,
      messages: exchange.messages.slice(at, address.throughSeq - exchange.firstSeq + 1),
    };
    if (!isProof(proofOf(left))) return undefined;
    return { text: transcribe({ shown: yield* throughViews(pairCalls(left, []), tools), repairs: [] }).text };
  }
  if (address.of === "argument") {
    const json = message.toolCalls?.[address.call]?.arguments.toWellFormed();
    const text = json === undefined ? undefined : argumentTexts(json).texts[address.member];
    return text !== undefined && isProof(text) ? { text } : undefined;
  }
  // Only this one result need go through its view.
  const [, call] = withAnswered(pairCalls(exchange, [])).find(([shown]) => shown.seq === seq) ?? [];
  const asked = { seq: 0, message: { role: "assistant", content: "", toolCalls: call && [call] } } as const;
  const [, shown] = yield* throughViews([asked, { seq, message }], tools);
  return shown && isProof(shown.message.content)
    ? { text: shown.message.content, attachments: message.attachments }
    : undefined;
}
