import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import type { Pausable } from "../../base/pace.js";
import { ListPiece, listPiece, Piece } from "../../base/rope.js";
import { type CallId, callIdsOf, renameCalls } from "../../core/call-ids.js";
import type { Exchange, ShownExchange } from "../../core/exchange.js";
import type { PricedExchange } from "../../core/history.js";
import { type Chunk, Passage } from "../../core/passage.js";
import type { Repair } from "../../core/receipt.js";
import { transcribe } from "../../core/transcript.js";
import type { Folded } from "../trim/apply.js";
import { type StoredRendering, writeOrigin } from "./origin.js";
import type { Position, Renderer, WrittenMessages } from "./renderer.js";
import { pieceOf } from "./section.js";

/** Messages as one window sends them. */
export interface SentMessages {
  /** Empty in a transcript. */
  readonly piece: ListPiece;
  readonly print: string;
  readonly repairs: readonly Repair[];
  readonly repairsPiece: ListPiece;
}

/** A run of messages in one form: written in the provider's shape, priced and serialised. */
export interface RenderedRun extends PricedExchange {
  readonly renderer: Renderer;
  readonly position: Position;
  readonly exchange: ShownExchange & { readonly folded?: Folded };
  readonly callIds: readonly CallId[];
  /** Whether it sends any. A transcript does not. */
  readonly hasAttachments?: boolean;
  readonly plain: SentMessages;
  /** With call ids renamed or a cache mark, as the last window needed it. */
  variant?: { readonly marked: boolean; readonly ids?: readonly string[]; readonly sent: SentMessages };
}

const NO_LINES = new Passage([]);
const NOTHING = listPiece([]);

/** For a past exchange that is shown just as it is stored. */
export interface Reusable {
  readonly key: string;
  readonly stored?: StoredRendering;
}

type Rendering = Pick<RenderedRun, "callIds" | "hasAttachments" | "cost" | "lines" | "plain">;

export function* renderShown(
  { firstSeq, messages }: Exchange,
  exchange: RenderedRun["exchange"],
  renderer: Renderer,
  position: Position,
  reusable?: Reusable,
): Pausable<RenderedRun> {
  const { callIds, hasAttachments, cost, lines, plain } =
    position === "past" && renderer.shape.conversation === "system"
      ? yield* asLines(exchange, renderer, reusable)
      : yield* asMessages(exchange, renderer, position, reusable);
  return { firstSeq, messages, renderer, position, exchange, callIds, hasAttachments, cost, lines, plain };
}

function* asLines(exchange: ShownExchange, { prices }: Renderer, reusable?: Reusable): Pausable<Rendering> {
  const { text, repairs } = transcribe(exchange);
  const stored = reusable?.stored;
  const lines = Passage.of(text);
  if (stored) lines.assume(prices, stored.tokens, stored.cost);
  const tokens = yield* lines.measure(prices);
  const [cost, print] = [lines.tokens(prices.weigh), stored?.print ?? fingerprint(text)];
  const piece = pieceOf(
    lines.chunks[0] as Chunk,
    stored && new Piece(stored.json, false, stored.ref),
  ).named();
  if (reusable) piece.origin = writeOrigin(reusable.key, { cost, tokens, print });
  return {
    callIds: [],
    cost,
    lines,
    plain: { piece: NOTHING, print, repairs, repairsPiece: listPiece(repairs) },
  };
}

function* asMessages(
  { shown, repairs }: ShownExchange,
  renderer: Renderer,
  position: Position,
  reusable?: Reusable,
): Pausable<Rendering> {
  const stored = reusable?.stored;
  let cost: number, plain: SentMessages;
  if (stored) {
    const piece = new ListPiece(undefined, stored.json, false, stored.ref);
    [cost, plain] = [stored.cost, { piece, print: stored.print, repairs, repairsPiece: listPiece(repairs) }];
  } else {
    const written = renderer.write(shown, position);
    [cost, plain] = [yield* renderer.price(shown, position, written), serialise(written, repairs)];
  }
  // An origin does not hold the repairs that writing makes.
  if (reusable && plain.repairs.length === repairs.length)
    plain.piece.origin = writeOrigin(reusable.key, { cost, tokens: 0, print: plain.print });
  const hasAttachments = shown.some(({ message }) => message.attachments?.length);
  return { callIds: callIdsOf(shown), hasAttachments, cost, lines: NO_LINES, plain };
}

/**
 * The run with these ids for its calls, where they are not its own, and with or without a cache mark. The one
 * that opens the turn also carries the `context`.
 */
export function sentAs(
  rendered: RenderedRun,
  ids: readonly string[] | undefined,
  marked: boolean,
  context?: string,
): SentMessages {
  if (!ids && !marked && context === undefined) return rendered.plain;
  const { variant, exchange, renderer, position } = rendered;
  if (context === undefined && variant?.marked === marked && sameIds(variant.ids, ids)) return variant.sent;

  const repairs = [...exchange.repairs];
  const shown = ids ? renameCalls(exchange.shown, ids, repairs) : exchange.shown;
  const sent = serialise(renderer.write(shown, position, context), repairs, marked ? renderer : undefined);
  if (context === undefined) rendered.variant = { marked, ids, sent };
  return sent;
}

function sameIds(a: readonly string[] = [], b: readonly string[] = []): boolean {
  return a.length === b.length && a.every((id, index) => id === b[index]);
}

function serialise(
  written: WrittenMessages,
  earlierRepairs: readonly Repair[],
  markedBy?: Renderer,
): SentMessages {
  const plain = written.items.map(stringifyExact);
  const print = plain.map(fingerprint).join("");
  const items = markedBy?.markCache(written.items) ?? written.items;
  const texts = items.map((item, index) =>
    item === written.items[index] ? plain[index] : stringifyExact(item),
  );
  const repairs = [...earlierRepairs, ...written.repairs];
  return {
    piece: new ListPiece(items, texts.join(",")).named(),
    print,
    repairs,
    repairsPiece: listPiece(repairs),
  };
}
