import type { Pausable } from "../base/pace.js";
import type { Count } from "./message.js";

/** A stretch of text. A `fixed` one comes from the definition or the service, and holds nothing of a user's. */
export interface Chunk {
  readonly text: string;
  readonly fixed?: boolean;
}

export const BREAK = "\n\n";

export interface Counting {
  /** Real tokens, which section budgets and `usedTokens` are in. */
  readonly count: Count;
  /** The same, weighted for the model's own tokenizer. It adds up wherever `count` does. */
  readonly weigh: Count;
  /** Goes through a text with pauses, after which both are quick on it. */
  readonly countAhead: (text: string) => Pausable<unknown>;
}

/** What the fit needs to know of a section's text. */
export interface Measured {
  /** Whether a token starts at its first character whatever line came before, so that counts add up. */
  readonly startsClean: boolean;
  readonly text: string;
  tokens(count: Count): number;
  /** With the blank line that parts it from the next section. */
  tokensBeforeBreak(count: Count): number;
}

export function startsClean(text: string): boolean {
  return /^[^\s\u0085/]/.test(text);
}

interface Counted {
  readonly count: Count;
  tokens?: number;
  beforeBreak?: number;
}

/** Well-formed text that knows where its chunks came from and remembers its counts. */
export class Passage implements Measured {
  readonly chunks: readonly Chunk[];
  /** Whether a lone surrogate had to become U+FFFD. */
  readonly repaired: boolean;
  private joined?: string;
  private isClean?: boolean;
  private latest?: Counted;
  private earlier?: Counted;

  constructor(
    chunks: readonly Chunk[],
    /** For a `Listing`, whose items lie between the first chunk and the last and are well formed already. */
    readonly listing?: { readonly repaired: boolean },
  ) {
    const isBroken = !listing && chunks.some(({ text }) => !text.isWellFormed());
    this.repaired = listing?.repaired ?? isBroken;
    this.chunks = isBroken ? chunks.map(({ text, fixed }) => ({ text: text.toWellFormed(), fixed })) : chunks;
  }

  static of(text: string): Passage {
    return new Passage([{ text }]);
  }

  static fixed(text: string): Passage {
    return new Passage([{ text, fixed: true }]);
  }

  get text(): string {
    return (this.joined ??= this.chunks.reduce((text, chunk) => text + chunk.text, ""));
  }

  get startsClean(): boolean {
    return (this.isClean ??= startsClean(this.chunks.find(({ text }) => text !== "")?.text ?? ""));
  }

  tokens(count: Count): number {
    return (this.countsBy(count).tokens ??= count(this.text));
  }

  /** Takes its counts from one who has made them before. */
  assume({ count, weigh }: Counting, tokens: number, weight: number): void {
    this.countsBy(count).tokens = tokens;
    this.countsBy(weigh).tokens = weight;
  }

  /** Its real tokens. It is weighed too, so that the fit has nothing slow left to do. */
  *measure({ count, weigh, countAhead }: Counting): Pausable<number> {
    if (this.countsBy(weigh).tokens === undefined) {
      yield* countAhead(this.text);
      this.tokens(weigh);
      yield;
    }
    return this.tokens(count);
  }

  tokensBeforeBreak(count: Count): number {
    return (this.countsBy(count).beforeBreak ??= count(this.text + BREAK));
  }

  // A turn counts in two ways: real tokens for the receipt, and the model's weights for the fit.
  private countsBy(count: Count): Counted {
    if (this.latest?.count === count) return this.latest;
    if (this.earlier?.count === count) return this.earlier;
    this.earlier = this.latest;
    return (this.latest = { count });
  }
}

/**
 * Items between an opening and a closing line. Each item starts clean and ends a line, so the count of the
 * whole is the sum of its parts, and an item can be tried without counting the rest again.
 */
export class Listing {
  private readonly open: Passage;
  private readonly close: Passage;

  constructor(tag: string) {
    this.open = Passage.of(`<${tag}>\n`);
    this.close = Passage.of(`</${tag}>`);
  }

  /** The listing around items of so many tokens. It has no text until its items are known. */
  measure(itemTokens: number): Measured {
    return {
      startsClean: true,
      text: "",
      tokens: (count) => this.open.tokens(count) + itemTokens + this.close.tokens(count),
      tokensBeforeBreak: (count) =>
        this.open.tokens(count) + itemTokens + this.close.tokensBeforeBreak(count),
    };
  }

  around(items: readonly Chunk[], repaired = false): Passage {
    return new Passage(this.open.chunks.concat(items, this.close.chunks), { repaired });
  }
}
