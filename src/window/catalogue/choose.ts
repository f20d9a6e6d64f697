import type { Pausable } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { CatalogueIndex } from "../../search/catalogue-index.js";
import type { Meaning } from "../../search/meaning.js";

/** Tools or skills to choose from. */
export interface Offer {
  readonly names: () => Iterable<string>;
  readonly without: ReadonlySet<string>;
  readonly index: CatalogueIndex;
  /** In tokens. Infinite for one that cannot be sent. */
  costOf(name: string): Pausable<number>;
  /** Whether it may go with these others. Any may, unless given. */
  goesWith?(name: string, others: Iterable<string>): boolean;
}

/** Takes entries for as long as they fit. */
export class Load {
  readonly names = new Set<string>();
  tokens = 0;

  constructor(
    private readonly offer: Offer,
    private readonly most = Infinity,
  ) {}

  *add(names: Iterable<string>, budget: number): Pausable<void> {
    for (const name of names) {
      if (this.names.has(name)) continue;
      const tokens = this.tokens + (yield* this.offer.costOf(name));
      if (tokens > budget || this.names.size >= this.most) continue;
      if (this.offer.goesWith?.(name, this.names) === false) continue;
      this.names.add(name);
      this.tokens = tokens;
    }
  }
}

export interface Request {
  readonly brief: string;
  readonly meaning?: Meaning;
  /** The latest exchanges before it, oldest first. */
  readonly past: readonly Message[];
}

const MESSAGES_OF_CONTEXT = 4;
const CHARS_OF_A_MESSAGE = 1000;
// So many of the best are taken whatever their size.
const TAKEN_BY_SCORE = 3;
const TOKENS_OF_A_SMALL_ENTRY = 40;

/** What bears most on a request and fits `budget` beside what `load` holds, best first. All, where all fit. */
export function* likeliest(
  offer: Offer,
  { brief, meaning, past }: Request,
  load: Load,
  budget: number,
): Pausable<string[]> {
  const said = past
    .filter(({ role, content }) => role !== "tool" && content !== "")
    .slice(-MESSAGES_OF_CONTEXT);
  const context = said.map(({ content }) => content.slice(-CHARS_OF_A_MESSAGE)).join("\n");
  const most = Math.max(100, Math.ceil(budget / TOKENS_OF_A_SMALL_ENTRY));
  const matches = offer.index.search({ text: brief, meaning, context, most, without: offer.without });
  const ranked = matches.map(({ name }) => name);
  const first = [...load.names];

  // Several small entries are likelier to hold the one that is needed than a large one that scores a little more.
  const worth: { name: string; value: number }[] = [];
  for (const { name, score } of matches)
    worth.push({ name, value: score / Math.sqrt(yield* offer.costOf(name)) });
  yield* load.add(ranked.slice(0, TAKEN_BY_SCORE), budget);
  yield* load.add(
    worth.sort((a, b) => b.value - a.value).map(({ name }) => name),
    budget,
  );
  if ((yield* costOfAll(offer, budget)) <= budget) yield* load.add([...offer.names()].sort(), budget);
  return [...new Set([...first, ...ranked.filter((name) => load.names.has(name)), ...load.names])];
}

/** Counting stops once it has passed `most`. */
export function* costOfAll(offer: Offer, most: number): Pausable<number> {
  let tokens = 0;
  for (const name of offer.names()) {
    const cost = yield* offer.costOf(name);
    if (cost < Infinity && (tokens += cost) > most) break;
  }
  return tokens;
}

// A change of tools costs the whole cached prompt, so a slightly better match is not worth one.
const CLEARLY_BETTER = 1.5;

/** Whether the brief's best match is not held, would fit, and is far better than any that is. */
export function* needsAnother(
  offer: Offer,
  { brief, meaning }: Request,
  held: readonly string[],
  budget: number,
): Pausable<boolean> {
  const matches = offer.index.search({
    text: brief,
    meaning,
    most: 100,
    without: offer.without,
    byServer: false,
  });
  const [best] = matches;
  const bestHeld = matches.find(({ name }) => held.includes(name))?.score ?? 0;
  if (!best || best.score < CLEARLY_BETTER * bestHeld) return false;
  return best.score >= offer.index.oneRareWord && (yield* offer.costOf(best.name)) <= budget;
}
