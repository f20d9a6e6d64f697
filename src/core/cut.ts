import type { Pausable } from "../base/pace.js";
import type { Count } from "./message.js";

export const CUT_MARK = "… [cut]";
const SHORT_MARK = "…";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/** `cutToFit`, for a text that has been counted, so that most of each candidate's count is cached. */
export function cutToTokens(text: string, tokens: number, count: Count): Pausable<string | undefined> {
  return cutToFit(text, function* (candidate) {
    yield;
    return count(candidate) <= tokens;
  });
}

/**
 * A start of `text` that ends on a grapheme boundary, then a visible mark, as long as `fits` allows. Answers
 * nothing where not even a mark fits. The work grows with what is kept, not with the length of `text`.
 */
export function* cutToFit(
  text: string,
  fits: (candidate: string) => Pausable<boolean>,
): Pausable<string | undefined> {
  if (!(yield* fits(CUT_MARK))) return (yield* fits(SHORT_MARK)) ? SHORT_MARK : undefined;
  const fitsTo = (end: number): Pausable<boolean> => fits(text.slice(0, end).toWellFormed() + CUT_MARK);

  let fitting = 0;
  let tooLong = 256;
  while (tooLong < text.length && (yield* fitsTo(tooLong))) [fitting, tooLong] = [tooLong, tooLong * 2];
  tooLong = Math.min(tooLong, text.length);
  while (tooLong - fitting > 1) {
    const middle = (fitting + tooLong) >>> 1;
    if (yield* fitsTo(middle)) fitting = middle;
    else tooLong = middle;
  }

  // A shorter start can have more tokens, so count again after moving back to a boundary.
  const segments = graphemes.segment(text.slice(0, fitting + 2));
  let end = segments.containing(fitting)?.index ?? 0;
  while (end > 0 && !(yield* fitsTo(end))) end = segments.containing(end - 1)?.index ?? 0;
  return text.slice(0, end) + CUT_MARK;
}
