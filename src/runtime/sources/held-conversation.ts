import type { TurnRequest } from "../../../schemas/turn.js";
import { splitExchanges } from "../../core/exchange.js";
import type { Definition } from "../../core/definition.js";
import { bytesOfExchange, type Caches } from "../caches.js";
import { readIncoming } from "../incoming.js";
import type { Piece } from "../records/rope.js";
import { runSliced } from "../run-sliced.js";
import { type Conversation, PastExchange } from "../window/write-past.js";
import { listPiece } from "../window/write-tools.js";

/** A conversation that the caller sent whole. */
export interface HeldConversation extends Conversation {
  /** The JSON of each exchange. */
  readonly pieces: readonly Piece[];
}

export function holdsHistory(request: TurnRequest): boolean {
  return request.history !== undefined || request.providerHistory !== undefined;
}

/** Exchanges are known again by their content, so that only those never seen are rendered and counted. */
export async function heldConversation(
  caches: Caches,
  request: TurnRequest,
  definition: Definition,
): Promise<HeldConversation> {
  const messages = readIncoming(
    { messages: request.history, providerMessages: request.providerHistory },
    {
      paths: { messages: "/history", providerMessages: "/providerHistory" },
      toolNames: [...definition.tools.keys(), ...(request.tools ?? []).map(({ name }) => name)],
    },
  );
  const exchanges: PastExchange[] = [];
  const pieces: Piece[] = [];

  function* recognise(): Generator<undefined, void> {
    for (const { firstSeq, messages: own } of splitExchanges(messages, 1)) {
      const piece = listPiece(own);
      const key = piece.ref + firstSeq;
      let exchange = caches.exchanges.get(key);
      if (!exchange) {
        exchange = new PastExchange(firstSeq, own);
        caches.exchanges.set(key, exchange, { size: bytesOfExchange(exchange) });
      }
      exchanges.push(exchange);
      pieces.push(piece);
      yield;
    }
  }
  await runSliced(recognise());
  return { exchanges, length: messages.length, pieces };
}
