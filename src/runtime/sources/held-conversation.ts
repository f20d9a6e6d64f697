import type { Conversation } from "../../window/inputs.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { splitExchanges } from "../../core/exchange.js";
import type { Definition } from "../../core/definition.js";
import { stringifyExact } from "../../base/json.js";
import type { Message } from "../../core/message.js";
import { bytesOfExchange, type OwnedCache, type Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";
import { readIncoming } from "../sessions/incoming.js";
import { type ListPiece, listPiece } from "../../base/rope.js";
import { type Pausable, paced } from "../../base/pace.js";
import { MessageRun } from "../../window/render/message-run.js";

/** An exchange that a caller sent. It also remembers its own JSON, for the record of each request that repeats it. */
export class HeldExchange extends MessageRun {
  private json?: ListPiece;

  get piece(): ListPiece {
    return (this.json ??= listPiece(this.messages));
  }
}

const HELD_OVER_STORED = 2;

/** A conversation that the caller sent whole. */
export interface HeldConversation extends Conversation {
  readonly exchanges: readonly HeldExchange[];
}

/** Exchanges are known again by their content, so that only those never seen are rendered and counted. */
export async function heldConversation(
  { caches }: Runtime,
  owner: Owner,
  request: TurnRequest,
  definition: Definition,
): Promise<HeldConversation> {
  const messages = await paced(
    readIncoming(
      { messages: request.history, providerMessages: request.providerHistory },
      {
        paths: { messages: "/history", providerMessages: "/providerHistory" },
        toolNames: [...definition.tools.keys(), ...(request.tools ?? []).map(({ name }) => name)],
      },
    ),
  );
  const exchanges = await paced(recognise(messages, caches.of("exchange", owner)));
  return { exchanges, length: messages.length };
}

function* recognise(messages: readonly Message[], known: OwnedCache<HeldExchange>): Pausable<HeldExchange[]> {
  const exchanges: HeldExchange[] = [];
  for (const { firstSeq, messages: own } of splitExchanges(messages, 1)) {
    const key = keyOf(firstSeq, own);
    let exchange = known.get(key);
    if (!exchange || !sameMessages(exchange.messages, own)) {
      exchange = new HeldExchange(firstSeq, own);
      known.set(key, exchange, bytesOfExchange(exchange) * HELD_OVER_STORED);
    }
    exchanges.push(exchange);
    yield;
  }
  return exchanges;
}

const CHARS_IN_KEY = 24;

// Comparing text is far quicker than serialising and hashing it, so the key only has to find a likely match.
function keyOf(firstSeq: number, messages: readonly Message[]): string {
  const ends = `${messages[0]?.content.slice(0, CHARS_IN_KEY)}${messages.at(-1)?.content.slice(-CHARS_IN_KEY)}`;
  const chars = messages.reduce((sum, { content }) => sum + content.length, 0);
  return `${firstSeq} ${chars} ${messages[1]?.toolCalls?.[0]?.id} ${ends}`;
}

function sameMessages(known: readonly Message[], sent: readonly Message[]): boolean {
  return known.length === sent.length && known.every((message, index) => sameMessage(message, sent[index]));
}

function sameMessage(a: Message, b: Message | undefined): boolean {
  if (a.role !== b?.role || a.content !== b.content || a.name !== b.name) return false;
  if (a.toolCallId !== b.toolCallId || a.isError !== b.isError || a.toolCalls?.length !== b.toolCalls?.length)
    return false;
  const sameCalls = (a.toolCalls ?? []).every(({ id, name, arguments: text }, index) => {
    const other = b.toolCalls?.[index];
    return id === other?.id && name === other.name && text === other.arguments;
  });
  return sameCalls && opaqueOf(a) === opaqueOf(b);
}

// The order of their keys reaches the provider.
function opaqueOf({ attachments, reasoning }: Message): string | undefined {
  return (attachments ?? reasoning) && stringifyExact([attachments, reasoning]);
}
