import { type CallId, callIdsOf, renameCalls, type UniqueIds } from "../core/call-ids.js";
import type { Exchange } from "../core/exchange.js";
import type { Past } from "../core/history.js";
import { stringifyExact } from "../base/json.js";
import type { Message } from "../core/message.js";
import { Passage } from "../core/passage.js";
import type { Repair } from "../core/receipt.js";
import { showExchange, type ShownExchange, withoutStaleReasoning } from "../core/show.js";
import { transcribe } from "../core/transcript.js";
import { shareTimeLimit } from "../definition/index.js";
import { withCountingBreaks } from "../runtime/run-sliced.js";
import { letOthersRun, Pace } from "../base/pace.js";
import { Piece } from "../base/rope.js";
import { fingerprint } from "../base/fingerprint.js";
import { pieceOf } from "./section-text.js";
import { listPiece } from "./write-tools.js";
import type { Writer, WrittenMessages } from "./writer.js";

/** An exchange as one window sends it. */
export interface WrittenExchange {
  /** Its items. Empty in a transcript. */
  readonly piece: Piece;
  readonly print: string;
  readonly repairs: readonly Repair[];
  readonly repairsPiece: Piece;
}

interface Rendering {
  readonly writerKey: string;
  readonly exchange: ShownExchange;
  readonly callIds: readonly CallId[];
  readonly cost: number;
  readonly lines: Passage;
  readonly plain: WrittenExchange;
  /** With call ids renamed or a cache mark, as the last window needed it. */
  variant?: { readonly marked: boolean; readonly ids?: readonly string[]; readonly written: WrittenExchange };
}

const NO_LINES = new Passage([]);
const NO_ITEMS = new Piece("");

/** A past exchange that remembers how it was last written, so that a turn renders and counts only what is new. */
export class PastExchange implements Exchange {
  private latest?: Rendering;
  private earlier?: Rendering;

  constructor(
    readonly firstSeq: number,
    readonly messages: readonly Message[],
  ) {}

  renderedBy(writer: Writer): Rendering {
    if (this.latest?.writerKey === writer.key) return this.latest;
    const rendering = this.earlier?.writerKey === writer.key ? this.earlier : render(this, writer);
    this.earlier = this.latest;
    return (this.latest = rendering);
  }
}

export interface Conversation {
  readonly exchanges: readonly PastExchange[];
  readonly length: number;
}

export function pastOf({ exchanges, length }: Conversation, writer: Writer): Past<PastExchange> {
  return {
    exchanges,
    length,
    cost: (exchange) => exchange.renderedBy(writer).cost,
    lines: (exchange) => exchange.renderedBy(writer).lines,
  };
}

function render(past: Exchange, writer: Writer): Rendering {
  const shown = showExchange(past, writer.tools, writer.prices.count);
  if (writer.shape.conversation === "system") {
    const { text, repairs } = transcribe(shown);
    const lines = Passage.of(text);
    // The fit and the record would otherwise do these for all exchanges at once.
    lines.tokens(writer.prices.count);
    for (const chunk of lines.chunks) pieceOf(chunk).named();
    const plain = { piece: NO_ITEMS, print: fingerprint(text), repairs, repairsPiece: listPiece(repairs) };
    return {
      writerKey: writer.key,
      exchange: shown,
      callIds: [],
      cost: lines.tokens(writer.prices.weigh),
      lines,
      plain,
    };
  }
  const { provider } = writer;
  const exchange = provider?.signsPrefix ? withoutStaleReasoning(shown, provider.format, Infinity) : shown;
  const written = writer.write(exchange.shown, false);
  return {
    writerKey: writer.key,
    exchange,
    callIds: callIdsOf(exchange.shown),
    cost: writer.cost(exchange.shown, false, written),
    lines: NO_LINES,
    plain: serialise(written, exchange.repairs),
  };
}

function serialise(
  written: WrittenMessages,
  earlierRepairs: readonly Repair[],
  markedBy?: Writer,
): WrittenExchange {
  const items = written.items.map(stringifyExact);
  const print = items.map(fingerprint).join("");
  const last = written.items.at(-1);
  if (markedBy && last) items[items.length - 1] = stringifyExact(markedBy.markCache(last));
  const repairs = [...earlierRepairs, ...written.repairs];
  return { piece: new Piece(items.join(",")).named(), print, repairs, repairsPiece: listPiece(repairs) };
}

// One mark ends the history. The other is where the last turn put its own, in case the provider does not
// look back as far as that by itself.
const MARKED_EXCHANGES = 2;

/** The kept exchanges, oldest first, with call ids that are unique in the window. */
export function writePast(kept: readonly PastExchange[], writer: Writer, ids: UniqueIds): WrittenExchange[] {
  const marks = writer.shape.layout === "cache" && writer.provider !== undefined;
  return kept.map((past, index) => {
    const rendering = past.renderedBy(writer);
    const renamed = ids.claim(rendering.callIds);
    const marked = marks && index >= kept.length - MARKED_EXCHANGES;
    if (!renamed && !marked) return rendering.plain;

    const { variant } = rendering;
    if (variant?.marked === marked && sameIds(variant.ids, renamed)) return variant.written;

    const repairs = [...rendering.exchange.repairs];
    const shown = renamed
      ? renameCalls(rendering.exchange.shown, renamed, repairs)
      : rendering.exchange.shown;
    const written = serialise(writer.write(shown, false), repairs, marked ? writer : undefined);
    rendering.variant = { marked, ids: renamed, written };
    return written;
  });
}

function sameIds(a: readonly string[] = [], b: readonly string[] = []): boolean {
  return a.length === b.length && a.every((id, index) => id === b[index]);
}

/** Renders the newest exchanges, as far back as a window can reach, without holding up other requests. */
export async function renderAhead(
  { exchanges, length }: Conversation,
  writer: Writer,
  reach: { readonly tokens: number; readonly messages?: number; readonly fromSeq?: number },
): Promise<void> {
  const fromSeq = Math.max(reach.fromSeq ?? 1, length + 1 - (reach.messages ?? length));
  let next = exchanges.length - 1;
  let tokens = 0;
  const renderSome = (): "done" | "more" => {
    for (const pace = new Pace(); !pace.isDue; next--) {
      const exchange = exchanges[next];
      if (!exchange || exchange.firstSeq < fromSeq || tokens > reach.tokens) return "done";
      tokens += exchange.renderedBy(writer).cost;
    }
    return "more";
  };
  while ((await withCountingBreaks(() => shareTimeLimit(renderSome))) === "more") await letOthersRun();
}
