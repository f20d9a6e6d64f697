import type { TurnRequest } from "../../schemas/turn.js";
import { stringifyExact } from "../base/json.js";
import type { Pausable } from "../base/pace.js";
import {
  type Items,
  itemsOf,
  type ListPiece,
  listPiece,
  partOf,
  ropeOf,
  type Text,
  Written,
} from "../base/rope.js";

/** A turn's request for its record. What a session's turns repeat, or the window holds too, is stored once. */
export function* inputOf(
  request: TurnRequest,
  held: readonly { readonly piece: ListPiece }[] | undefined,
  known: readonly Text[],
): Pausable<Written> {
  const whole = (value: unknown): Written | undefined =>
    value === undefined ? undefined : new Written([partOf(stringifyExact(value))]);
  // Only the next turn of a session can share single messages.
  const listed = (messages: readonly object[]): Pausable<Items[]> =>
    piecesOf(groupsOf(messages, request.session === undefined ? MESSAGES_A_PIECE : 1), pieceOfGroup);
  const { history, providerHistory } = request;
  const pieced = {
    scope: whole(request.scope),
    state: whole(request.state),
    tools: whole(request.tools),
    deliverable: whole(request.deliverable),
    history:
      history && (yield* held && !providerHistory ? piecesOf(held, ({ piece }) => piece) : listed(history)),
    providerHistory: providerHistory && {
      format: providerHistory.format,
      messages: yield* listed(providerHistory.messages),
    },
  };
  return new Written(ropeOf(Object.assign({}, request, pieced), known));
}

const MESSAGES_A_PIECE = 128;

/** By a group's first message. A history that is sent again comes as the same objects. */
const groupPieces = new WeakMap<object, ListPiece>();

function pieceOfGroup(group: readonly object[]): ListPiece {
  const known = groupPieces.get(group[0]!);
  if (known?.items.length === group.length && known.items.every((item, at) => item === group[at]))
    return known;
  const piece = listPiece(group);
  groupPieces.set(group[0]!, piece);
  return piece;
}

function* groupsOf<Item>(items: readonly Item[], size: number): Iterable<readonly Item[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

function* piecesOf<Item>(items: Iterable<Item>, toPiece: (item: Item) => ListPiece): Pausable<Items[]> {
  const pieces: ListPiece[] = [];
  for (const item of items) {
    pieces.push(toPiece(item).named());
    yield;
  }
  return itemsOf(pieces);
}
