export const CUT_MARK = "… [cut]";
const SHORT_MARK = "…";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/**
 * A start of `text` that ends on a grapheme boundary, then a visible mark, as long as `fits` allows. Answers
 * nothing where not even a mark fits. The work grows with what is kept, not with the length of `text`.
 */
export function cutToFit(text: string, fits: (candidate: string) => boolean): string | undefined {
  const search = searchForCut(text);
  let next = search.next();
  while (!next.done) next = search.next(fits(next.value));
  return next.value;
}

/** The search of `cutToFit`, for a caller that pauses in it. It yields each candidate, and is told if that fits. */
export function* searchForCut(text: string): Generator<string, string | undefined, boolean> {
  if (!(yield CUT_MARK)) return (yield SHORT_MARK) ? SHORT_MARK : undefined;
  const cutAt = (end: number): string => text.slice(0, end).toWellFormed() + CUT_MARK;

  let fitting = 0;
  let tooLong = 256;
  while (tooLong < text.length && (yield cutAt(tooLong))) [fitting, tooLong] = [tooLong, tooLong * 2];
  tooLong = Math.min(tooLong, text.length);
  while (tooLong - fitting > 1) {
    const middle = (fitting + tooLong) >>> 1;
    if (yield cutAt(middle)) fitting = middle;
    else tooLong = middle;
  }

  // A shorter start can have more tokens, so count again after moving back to a boundary.
  const segments = graphemes.segment(text.slice(0, fitting + 2));
  let end = segments.containing(fitting)?.index ?? 0;
  while (end > 0 && !(yield cutAt(end))) end = segments.containing(end - 1)?.index ?? 0;
  return text.slice(0, end) + CUT_MARK;
}
