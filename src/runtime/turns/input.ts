import type { Pausable } from "../../base/pace.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { stringifyExact } from "../../base/json.js";
import { itemsOf, type KnownTexts, partOf, type Piece, type Rope, ropeOf, Spliced } from "../../base/rope.js";
import type { HeldConversation } from "../sources/held-conversation.js";
import { listPiece } from "../../window/write-tools.js";

/** A turn's request for its record. What a session's turns repeat, or the window holds too, is stored once. */
export function* inputOf(
  request: TurnRequest,
  held: HeldConversation | undefined,
  known: KnownTexts,
): Pausable<Rope> {
  const whole = (value: unknown): Spliced | undefined =>
    value === undefined ? undefined : new Spliced([partOf(stringifyExact(value))]);
  // Only the next turn of a session can share single messages.
  const listed = (messages: readonly unknown[]): Pausable<Spliced[]> =>
    piecesOf(groupsOf(messages, request.session === undefined ? MESSAGES_A_PIECE : 1), listPiece);
  const { history, providerHistory } = request;
  const pieced = {
    scope: whole(request.scope),
    state: whole(request.state),
    tools: whole(request.tools),
    deliverable: whole(request.deliverable),
    history:
      history &&
      (yield* held && !providerHistory ? piecesOf(held.exchanges, ({ piece }) => piece) : listed(history)),
    providerHistory: providerHistory && {
      format: providerHistory.format,
      messages: yield* listed(providerHistory.messages),
    },
  };
  return ropeOf(Object.assign({}, request, pieced), known);
}

const MESSAGES_A_PIECE = 128;

function* groupsOf<Item>(items: readonly Item[], size: number): Iterable<readonly Item[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

function* piecesOf<Item>(items: Iterable<Item>, toPiece: (item: Item) => Piece): Pausable<Spliced[]> {
  const pieces: Piece[] = [];
  for (const item of items) {
    pieces.push(toPiece(item).named());
    yield;
  }
  return itemsOf(pieces);
}
