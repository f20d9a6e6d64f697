import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import type { Pausable } from "../../base/pace.js";
import { ListPiece, listPiece } from "../../base/rope.js";
import { type CallId, callIdsOf, renameCalls } from "../../core/call-ids.js";
import type { Exchange, ShownExchange } from "../../core/exchange.js";
import type { PricedExchange } from "../../core/history.js";
import type { Message } from "../../core/message.js";
import { Passage } from "../../core/passage.js";
import type { Repair } from "../../core/receipt.js";
import { showExchange, withoutStaleReasoning } from "../../core/show.js";
import { transcribe } from "../../core/transcript.js";
import type { Renderer, WrittenMessages } from "./renderer.js";
import { pieceOf } from "./section.js";

/** Messages as one window sends them. */
export interface SentMessages {
  /** Empty in a transcript. */
  readonly piece: ListPiece;
  readonly print: string;
  readonly repairs: readonly Repair[];
  readonly repairsPiece: ListPiece;
}

export interface RenderedExchange extends PricedExchange {
  readonly renderer: Renderer;
  readonly exchange: ShownExchange;
  readonly callIds: readonly CallId[];
  readonly plain: SentMessages;
  /** With call ids renamed or a cache mark, as the last window needed it. */
  variant?: { readonly marked: boolean; readonly ids?: readonly string[]; readonly sent: SentMessages };
}

const NO_LINES = new Passage([]);

/** A past exchange that remembers how it was last rendered, so that a turn renders and counts only what is new. */
export class PastExchange implements Exchange {
  private latest?: RenderedExchange;
  private earlier?: RenderedExchange;

  constructor(
    readonly firstSeq: number,
    readonly messages: readonly Message[],
  ) {}

  renderedBy(renderer: Renderer): RenderedExchange | undefined {
    if (this.latest?.renderer === renderer) return this.latest;
    return this.earlier?.renderer === renderer ? this.earlier : undefined;
  }

  *render(renderer: Renderer): Pausable<RenderedExchange> {
    const shown = yield* showExchange(this, renderer.tools, renderer.prices);
    const form = yield* (renderer.shape.conversation === "system" ? asLines : asItems)(shown, renderer);
    this.earlier = this.latest;
    return (this.latest = { firstSeq: this.firstSeq, messages: this.messages, renderer, ...form });
  }
}

type Form = Pick<RenderedExchange, "exchange" | "callIds" | "cost" | "lines" | "plain">;

function* asLines(exchange: ShownExchange, { prices }: Renderer): Pausable<Form> {
  const { text, repairs } = transcribe(exchange);
  const lines = Passage.of(text);
  yield* lines.measure(prices);
  for (const chunk of lines.chunks) pieceOf(chunk).named();
  const plain = { piece: listPiece([]), print: fingerprint(text), repairs, repairsPiece: listPiece(repairs) };
  return { exchange, callIds: [], cost: lines.tokens(prices.weigh), lines, plain };
}

function* asItems(shown: ShownExchange, renderer: Renderer): Pausable<Form> {
  const { provider } = renderer;
  const exchange = provider?.signsPrefix ? withoutStaleReasoning(shown, provider.format, Infinity) : shown;
  const written = renderer.write(exchange.shown, false);
  const cost = yield* renderer.price(exchange.shown, false, written);
  const plain = serialise(written, exchange.repairs);
  return { exchange, callIds: callIdsOf(exchange.shown), cost, lines: NO_LINES, plain };
}

/** The exchange with these ids for its calls, where they are not its own, and with or without a cache mark. */
export function sentAs(rendered: RenderedExchange, ids: readonly string[] | undefined, marked: boolean): SentMessages {
  if (!ids && !marked) return rendered.plain;
  const { variant, exchange, renderer } = rendered;
  if (variant?.marked === marked && sameIds(variant.ids, ids)) return variant.sent;

  const repairs = [...exchange.repairs];
  const shown = ids ? renameCalls(exchange.shown, ids, repairs) : exchange.shown;
  const sent = serialise(renderer.write(shown, false), repairs, marked ? renderer : undefined);
  rendered.variant = { marked, ids, sent };
  return sent;
}

function sameIds(a: readonly string[] = [], b: readonly string[] = []): boolean {
  return a.length === b.length && a.every((id, index) => id === b[index]);
}

function serialise(written: WrittenMessages, earlierRepairs: readonly Repair[], markedBy?: Renderer): SentMessages {
  let { items } = written;
  const texts = items.map(stringifyExact);
  const print = texts.map(fingerprint).join("");
  const last = items.at(-1);
  if (markedBy && last) {
    items = items.with(-1, markedBy.markCache(last));
    texts[texts.length - 1] = stringifyExact(items.at(-1));
  }
  const repairs = [...earlierRepairs, ...written.repairs];
  return { piece: new ListPiece(items, texts.join(",")).named(), print, repairs, repairsPiece: listPiece(repairs) };
}
