import type { Pausable } from "../../base/pace.js";
import { CUT_MARK, cutToFit } from "../../core/cut.js";
import { figure } from "../../core/defect.js";
import type { Shown, ShownExchange } from "../../core/exchange.js";
import type { Count, Message } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";

/** Cuts results, the oldest first, until the exchange `fits`. It must with all of them emptied. */
export function* cutResults(
  exchange: ShownExchange,
  fits: (shown: readonly Shown[]) => Pausable<boolean>,
  count: Count,
): Pausable<ShownExchange> {
  const results = resultsIn(exchange, count);
  let [tooFew, enough] = [0, results.length];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >>> 1;
    if (yield* fits(emptied(exchange, results.slice(0, middle), count).shown)) enough = middle;
    else tooFew = middle;
  }

  // The last result that had to give way keeps as much as there is room for.
  const { shown, repairs } = emptied(exchange, results.slice(0, enough), count);
  const last = results[enough - 1];
  if (!last) return exchange;
  const at = exchange.shown.indexOf(last);
  const shownWith = (message: Message): Shown[] => shown.with(at, { seq: last.seq, message });
  return { shown: shownWith(yield* shorten(last.message, (message) => fits(shownWith(message)))), repairs };
}

export function emptyResults(exchange: ShownExchange, count: Count): ShownExchange {
  return emptied(exchange, resultsIn(exchange, count), count);
}

/** Those that are larger than the mark. */
function resultsIn({ shown }: ShownExchange, count: Count): Shown[] {
  return shown.filter(
    ({ message }) =>
      message.role === "tool" && (message.attachments?.length || count(message.content) > count(CUT_MARK)),
  );
}

function emptied({ shown, repairs }: ShownExchange, results: readonly Shown[], count: Count): ShownExchange {
  const cuts = results.map(({ seq, message }): Repair => {
    const what = `${figure(count(message.content))} tokens${message.attachments?.length ? " with attachments" : ""}`;
    return { code: "result-cut", message: `A result of ${what} was cut to fit the window.`, seq };
  });
  const isCut = new Set(results);
  return {
    shown: shown.map((item) => (isCut.has(item) ? { seq: item.seq, message: empty(item.message) } : item)),
    repairs: [...repairs, ...cuts],
  };
}

function empty({ attachments: _attachments, ...result }: Message): Message {
  return { ...result, content: CUT_MARK };
}

function* shorten(result: Message, fits: (result: Message) => Pausable<boolean>): Pausable<Message> {
  const base = (yield* fits({ ...result, content: CUT_MARK })) ? result : empty(result);
  const content = yield* cutToFit(`${result.content} `, (text) => fits({ ...base, content: text }));
  return { ...base, content: content ?? CUT_MARK };
}
