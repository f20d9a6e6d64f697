import { CUT_MARK, searchForCut } from "./cut.js";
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

/** Work that yields each turn whose cost it needs. A cut asks for dozens, and the caller may pause between them. */
export type Pricing<Result> = Generator<readonly Shown[], Result, number>;

/** Makes room for the tool loop: past exchanges go first, then the oldest results are cut, the newest last. */
export function* fitStep<E>(input: StepInput<E>): Pricing<FittedStep<E> | Overflow> {
  const { exchanges, turn, frozen, limit } = input;
  const rest = frozen + (yield turn);
  if (rest > limit) return yield* cutResults(input);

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

function* cutResults<E>(input: StepInput<E>): Pricing<FittedStep<E> | Overflow> {
  const { turn, count } = input;
  const room = input.limit - input.frozen;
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

  const least = yield withEmptied(results.length);
  if (least > room) return { needed: input.frozen + least, parts: [{ id: "loop", tokens: least }] };

  let [tooFew, enough] = [0, results.length];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >>> 1;
    if ((yield withEmptied(middle)) <= room) enough = middle;
    else tooFew = middle;
  }

  // The last result that had to give way keeps as much as there is room for.
  const fitted = withEmptied(enough);
  const last = results[enough - 1];
  if (last) {
    const at = turn.indexOf(last);
    const message = yield* shorten(last.message, room, (candidate) =>
      fitted.with(at, { seq: last.seq, message: candidate }),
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

function* shorten(result: Message, room: number, turnWith: (result: Message) => Shown[]): Pricing<Message> {
  const base = (yield turnWith({ ...result, content: CUT_MARK })) <= room ? result : empty(result);
  const search = searchForCut(`${result.content} `);
  let next = search.next();
  while (!next.done) next = search.next((yield turnWith({ ...base, content: next.value })) <= room);
  return { ...base, content: next.value ?? CUT_MARK };
}
