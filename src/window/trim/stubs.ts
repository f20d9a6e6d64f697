import type { Pausable } from "../../base/pace.js";
import { CUT_MARK } from "../../core/cut.js";
import { figure } from "../../core/defect.js";
import type { Counting } from "../../core/passage.js";
import type { CapResult } from "../../core/show.js";
import { type Address, handleOf } from "./handles.js";

/** How a window marks what it leaves out. */
export interface MarkStyle {
  /** Where `read_result` is offered: whose handles the marks hold. */
  readonly owner?: string;
  /** Whether a cut keeps the end of a text as well as its start. */
  readonly keepsTail: boolean;
}

/** A text in full, as its tool's view shows it. */
export interface Whole {
  readonly text: string;
  readonly address: Address;
  /** Those that go with it when it is shortened. */
  readonly attachments?: number;
}

/** Writes what stands in for a text. */
export class Stubs {
  /** The same for stubs that are written alike. Empty where no setting asks for anything. */
  readonly style: string;
  /** Holds a result to its tool's own budget. Absent where a bare mark will do. */
  readonly capResult?: CapResult;

  constructor(
    private readonly marks: MarkStyle,
    private readonly counting: Counting,
  ) {
    this.style = `${marks.owner === undefined ? "" : "handles"}${marks.keepsTail ? "tails" : ""}`;
    if (this.style !== "")
      this.capResult = (text, seq, tokens) => this.cut({ text, address: { of: "content", seq } }, tokens);
  }

  *folded(whole: Whole): Pausable<string> {
    return `[folded: ${yield* this.describe(whole)}]`;
  }

  /** About `tokens` of the text, mark included. The mark is there even where it takes more. */
  *cut(whole: Whole, tokens: number): Pausable<string> {
    const { text } = whole;
    const { count } = this.counting;
    const mark = ` (${yield* this.describe(whole)})${CUT_MARK}`;
    const room = tokens - count(mark);
    // Each try is in proportion to the one before, which a few get right.
    for (let chars = (text.length * room) / count(text); chars >= 1;) {
      const cut = this.keeping(text, Math.floor(Math.min(chars, text.length)), mark);
      yield* this.counting.countAhead(cut);
      const over = count(cut) - tokens;
      if (over <= 0) return cut;
      chars = Math.min(chars, text.length) * (room / (room + over)) * 0.98 - 1;
    }
    return mark;
  }

  handle(address: Address, proof: string): string {
    const { owner } = this.marks;
    return owner === undefined ? "" : `, handle=${handleOf(address, owner, proof)}`;
  }

  private *describe({ text, address, attachments }: Whole): Pausable<string> {
    yield* this.counting.countAhead(text);
    const files = attachments ? ` and ${attachments} attached` : "";
    return `${figure(this.counting.count(text))} tokens in all${files}${this.handle(address, text)}`;
  }

  private keeping(text: string, chars: number, mark: string): string {
    const tail = this.marks.keepsTail ? Math.floor(chars / 2) : 0;
    const head = text.slice(0, boundaryAt(text, chars - tail));
    return tail === 0 ? head + mark : `${head}${mark}\n${text.slice(boundaryAt(text, text.length - tail))}`;
  }
}

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
const CHARS_AROUND = 64;

/** The start of the grapheme that holds `index`. */
export function boundaryAt(text: string, index: number): number {
  const from = Math.max(0, index - CHARS_AROUND);
  const start = graphemes.segment(text.slice(from, index + 2)).containing(index - from)?.index;
  // A grapheme that is longer than was looked at is split, though never inside a surrogate pair.
  if (start === undefined || (start === 0 && from > 0))
    return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
  return from + start;
}
