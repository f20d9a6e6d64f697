import { type Block, blocksOf } from "./layout.js";
import type { Count } from "./message.js";
import { BREAK, type Measured } from "./passage.js";
import type { Shape } from "./settings.js";

/** What text costs with a provider's framing. */
export interface Prices {
  /** Real tokens, which section budgets and `usedTokens` are in. */
  readonly count: Count;
  /** The same, weighted for the model's own tokenizer. It adds up wherever `count` does. */
  readonly weigh: Count;
  /** The cost of system text of that weight. */
  system(weight: number): number;
  context(weight: number): number;
}

interface Line {
  readonly id: string;
  text?: Measured;
}

/** The exact cost of the sections that are in a window so far. */
export class Ledger {
  private readonly lines: Map<string, Line>;
  private readonly blocks: readonly Block<Line>[];
  private totals?: { system: number; context: number };

  /** `ids` are all the sections that may be put in, in the window's order. */
  constructor(
    ids: readonly string[],
    shape: Shape,
    private readonly prices: Prices,
  ) {
    const lines = ids.map((id): Line => ({ id }));
    this.lines = new Map(lines.map((line) => [line.id, line]));
    this.blocks = blocksOf(lines, ({ id }) => id, shape);
  }

  put(id: string, text: Measured | undefined): void {
    const line = this.lines.get(id);
    if (line) line.text = text;
    this.totals = undefined;
  }

  /** Puts the text in, unless the total would then pass `most`. */
  putWithin(id: string, text: Measured, most: number): boolean {
    const [before, totals] = [this.lines.get(id)?.text, this.totals];
    this.put(id, text);
    if (this.total <= most) return true;
    this.put(id, before);
    this.totals = totals;
    return false;
  }

  get total(): number {
    const { system, context } = this.spend;
    return system + context;
  }

  get spend(): { readonly system: number; readonly context: number } {
    if (this.totals) return this.totals;
    const totals = { system: 0, context: 0 };
    for (const { place, members } of this.blocks) {
      const tokens = countJoined(members, this.prices.weigh);
      if (tokens === undefined) continue;
      if (place === "context") totals.context += this.prices.context(tokens);
      else totals.system += this.prices.system(tokens);
    }
    return (this.totals = totals);
  }
}

/**
 * The count of texts joined by blank lines. Counts add up across a line break that a clean start follows,
 * so only a text that starts otherwise is counted together with the one before it.
 */
function countJoined(lines: readonly Line[], count: Count): number | undefined {
  let tokens = 0;
  let last: Measured | string | undefined;
  for (const { text } of lines) {
    if (!text) continue;
    if (last === undefined) {
      last = text;
    } else if (text.startsClean) {
      tokens += typeof last === "string" ? count(last + BREAK) : last.tokensBeforeBreak(count);
      last = text;
    } else {
      last = (typeof last === "string" ? last : last.text) + BREAK + text.text;
    }
  }
  if (last === undefined) return undefined;
  return tokens + (typeof last === "string" ? count(last) : last.tokens(count));
}
