import { CUT_MARK, cutToFit } from "./cut.js";
import { figure } from "./defect.js";
import { evictionTarget } from "./eviction.js";
import type { Shown } from "./exchange.js";
import type { Count, Message } from "./message.js";
import type { Overflow } from "./overflow.js";
import type { Repair } from "./receipt.js";
import type { Shape } from "./settings.js";

/** All counts are raw, as in `FitInput`. */
export interface StepInput<E> {
  /** The past exchanges that the window before held as messages, oldest first. */
  readonly exchanges: readonly E[];
  cost(exchange: E): number;
  /** The brief and the loop so far. */
  readonly turn: readonly Shown[];
  costOfTurn(turn: readonly Shown[]): number;
  /** The sections, the tools and the fixed framing. */
  readonly frozen: number;
  readonly limit: number;
  readonly layout: Shape["layout"];
  readonly count: Count;
}

export interface FittedStep<E> {
  readonly kept: readonly E[];
  readonly turn: readonly Shown[];
  readonly cuts: readonly Repair[];
}

/** Makes room for the tool loop: past exchanges go first, then the oldest results are cut, the newest last. */
export function fitStep<E>(input: StepInput<E>): FittedStep<E> | Overflow {
  const { exchanges, turn, frozen, limit } = input;
  const rest = frozen + input.costOfTurn(turn);
  if (rest > limit) return cutResults(input);

  const newestWithin = (most: number): readonly E[] => {
    let total = rest;
    return exchanges.slice(exchanges.findLastIndex((exchange) => (total += input.cost(exchange)) > most) + 1);
  };
  let kept = newestWithin(limit);
  if (input.layout === "cache" && kept.length < exchanges.length && kept.length > 1) {
    const fewer = newestWithin(evictionTarget(limit, rest));
    kept = fewer.length > 0 ? fewer : kept.slice(-1);
  }
  return { kept, turn, cuts: [] };
}

function cutResults<E>(input: StepInput<E>): FittedStep<E> | Overflow {
  const { turn, count } = input;
  const fits = (candidate: readonly Shown[]): boolean =>
    input.frozen + input.costOfTurn(candidate) <= input.limit;
  const results = turn.filter(
    ({ message }) =>
      message.role === "tool" && (message.attachments?.length || count(message.content) > count(CUT_MARK)),
  );
  const withEmptied = (howMany: number): Shown[] => {
    const emptied = new Set(results.slice(0, howMany));
    return turn.map((shown) =>
      emptied.has(shown) ? { seq: shown.seq, message: empty(shown.message) } : shown,
    );
  };

  const smallest = withEmptied(results.length);
  if (!fits(smallest)) {
    const loop = input.costOfTurn(smallest);
    return { needed: input.frozen + loop, parts: [{ id: "loop", tokens: loop }] };
  }

  let [tooFew, enough] = [0, results.length];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >>> 1;
    if (fits(withEmptied(middle))) enough = middle;
    else tooFew = middle;
  }

  // The last result that had to give way keeps as much as there is room for.
  const fitted = withEmptied(enough);
  const last = results[enough - 1];
  if (last) {
    const at = turn.indexOf(last);
    const message = shorten(last.message, (candidate) =>
      fits(fitted.with(at, { seq: last.seq, message: candidate })),
    );
    fitted[at] = { seq: last.seq, message };
  }
  const cuts = results.slice(0, enough).map(({ seq, message }): Repair => {
    const what = `${figure(count(message.content))} tokens${message.attachments?.length ? " with attachments" : ""}`;
    return { code: "result-cut", message: `A result of ${what} was cut to fit the window.`, seq };
  });
  return { kept: [], turn: fitted, cuts };
}

function empty({ attachments: _attachments, ...result }: Message): Message {
  return { ...result, content: CUT_MARK };
}

function shorten(result: Message, fits: (candidate: Message) => boolean): Message {
  const base = fits({ ...result, content: CUT_MARK }) ? result : empty(result);
  const content = cutToFit(`${result.content} `, (candidate) => fits({ ...base, content: candidate }));
  return { ...base, content: content ?? CUT_MARK };
}
