import type { ProviderMessages } from "../../../schemas/message.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { stringifyExact } from "../../core/json.js";
import { itemsOf, type KnownTexts, partOf, type Rope, ropeOf, Spliced } from "../records/rope.js";
import type { HeldConversation } from "../sources/held-conversation.js";
import { listPiece } from "../window/write-tools.js";

/** A turn's request for its record. What a session's turns repeat, or the window holds too, is stored once. */
export function inputOf(request: TurnRequest, held: HeldConversation | undefined, known: KnownTexts): Rope {
  const whole = (value: unknown): Spliced | undefined =>
    value === undefined ? undefined : new Spliced([partOf(stringifyExact(value))]);
  // Only the next turn of a session can share single messages.
  const each = (messages: readonly unknown[]): Spliced[] =>
    itemsOf(
      request.session === undefined ? [listPiece(messages)] : messages.map((message) => listPiece([message])),
    );
  const { history, providerHistory } = request;
  const inProviderShape = ({ format, messages }: ProviderMessages): unknown => ({
    format,
    messages: each(messages),
  });
  const pieced = {
    scope: whole(request.scope),
    state: whole(request.state),
    tools: whole(request.tools),
    deliverable: whole(request.deliverable),
    history:
      history &&
      (held && !providerHistory ? itemsOf(held.exchanges.map(({ piece }) => piece)) : each(history)),
    providerHistory: providerHistory && inProviderShape(providerHistory),
  };
  return ropeOf(Object.assign({}, request, pieced), known);
}
