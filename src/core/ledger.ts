import { type Block, blocksOf } from "./blocks.js";
import type { Count } from "./message.js";
import { BREAK, type Counting, type Measured } from "./passage.js";
import type { LayoutName, OfKind } from "./section-kinds.js";

/** What text costs with a provider's framing. */
export interface Prices extends Counting {
  /** The cost of system text of that weight. */
  system(weight: number): number;
  context(weight: number): number;
}

export interface SectionSpend {
  readonly system: number;
  readonly context: number;
}

/** A section's place in a ledger. It costs nothing until it has a text. */
export interface Line extends OfKind {
  text?: Measured;
}

/** The exact cost of the sections that are in a window so far. */
export class Ledger {
  private readonly blocks: readonly Block<Line>[];

  /** `lines` are in the window's order. `known` is what they cost, where that has been worked out before. */
  constructor(
    lines: readonly Line[],
    layout: LayoutName,
    private readonly prices: Prices,
    private known?: SectionSpend,
  ) {
    this.blocks = blocksOf(lines, layout);
  }

  /** Gives a line the text, unless the total would then pass `most`. */
  putWithin(line: Line, text: Measured | undefined, most: number): boolean {
    const [before, known] = [line.text, this.known];
    [line.text, this.known] = [text, undefined];
    if (this.total <= most) return true;
    [line.text, this.known] = [before, known];
    return false;
  }

  get total(): number {
    const { system, context } = this.spend;
    return system + context;
  }

  get spend(): SectionSpend {
    return (this.known ??= this.addUp(this.prices.weigh));
  }

  /** `weighJoined` weighs the texts that have to be counted together. */
  addUp(weighJoined: Count): SectionSpend {
    const { prices } = this;
    const spend = { system: 0, context: 0 };
    for (const { place, members } of this.blocks) {
      const weight = weightOf(members, prices.weigh, weighJoined);
      if (weight === undefined) continue;
      if (place === "context") spend.context += prices.context(weight);
      else spend.system += prices.system(weight);
    }
    return spend;
  }
}

/**
 * The weight of texts joined by blank lines. Counts add up across a line break that a clean start follows,
 * so only a text that starts otherwise is counted together with the one before it.
 */
function weightOf(lines: readonly Line[], weigh: Count, weighJoined: Count): number | undefined {
  let weight = 0;
  let last: Measured | string | undefined;
  for (const { text } of lines) {
    if (!text) continue;
    if (last === undefined) {
      last = text;
    } else if (text.startsClean) {
      weight += typeof last === "string" ? weighJoined(last + BREAK) : last.tokensBeforeBreak(weigh);
      last = text;
    } else {
      last = (typeof last === "string" ? last : last.text) + BREAK + text.text;
    }
  }
  if (last === undefined) return undefined;
  return weight + (typeof last === "string" ? weighJoined(last) : last.tokens(weigh));
}
