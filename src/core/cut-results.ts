import type { Pausable } from "../base/pace.js";
import { CUT_MARK, cutToFit } from "./cut.js";
import { figure } from "./defect.js";
import type { Shown, ShownExchange } from "./exchange.js";
import type { Count, Message } from "./message.js";
import type { Repair } from "./receipt.js";

/** Cuts a loop's results until it `fits`, the oldest first, or else as far as they go. */
export function* cutResults(
  loop: ShownExchange,
  fits: (shown: readonly Shown[]) => Pausable<boolean>,
  count: Count,
): Pausable<ShownExchange> {
  const results = loop.shown.filter(
    ({ message }) =>
      message.role === "tool" && (message.attachments?.length || count(message.content) > count(CUT_MARK)),
  );
  const withEmptied = (howMany: number): Shown[] => {
    const emptied = new Set(results.slice(0, howMany));
    return loop.shown.map((item) => (emptied.has(item) ? { seq: item.seq, message: empty(item.message) } : item));
  };

  let [tooFew, enough] = [0, results.length];
  if (!(yield* fits(withEmptied(enough)))) return { ...loop, shown: withEmptied(enough) };
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >>> 1;
    if (yield* fits(withEmptied(middle))) enough = middle;
    else tooFew = middle;
  }

  // The last result that had to give way keeps as much as there is room for.
  let shown = withEmptied(enough);
  const last = results[enough - 1];
  if (last) {
    const [emptied, at] = [shown, loop.shown.indexOf(last)];
    const loopWith = (message: Message): Shown[] => emptied.with(at, { seq: last.seq, message });
    shown = loopWith(yield* shorten(last.message, (message) => fits(loopWith(message))));
  }
  const cuts = results.slice(0, enough).map(({ seq, message }): Repair => {
    const what = `${figure(count(message.content))} tokens${message.attachments?.length ? " with attachments" : ""}`;
    return { code: "result-cut", message: `A result of ${what} was cut to fit the window.`, seq };
  });
  return { shown, repairs: [...loop.repairs, ...cuts] };
}

function empty({ attachments: _attachments, ...result }: Message): Message {
  return { ...result, content: CUT_MARK };
}

function* shorten(result: Message, fits: (result: Message) => Pausable<boolean>): Pausable<Message> {
  const base = (yield* fits({ ...result, content: CUT_MARK })) ? result : empty(result);
  const content = yield* cutToFit(`${result.content} `, (text) => fits({ ...base, content: text }));
  return { ...base, content: content ?? CUT_MARK };
}
