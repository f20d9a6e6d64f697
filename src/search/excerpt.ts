import type { Pausable } from "../base/pace.js";
import { termsOf } from "./terms.js";

// A line with the blank ones after it, or a part of a long line that ends a sentence, or else a word.
const PIECE = /[^\n]{0,400}(?:\n{1,20}|$)|[^\n]{100,400}[.!?。]\s?|[^\n]{100,400}[\s,]|[^\n]{1,400}/gu;

/** What a text's terms are worth together. Each counts once. */
export function worthOf(terms: Iterable<string>, worths: ReadonlyMap<string, number>): number {
  let sum = 0;
  for (const term of new Set(terms)) sum += worths.get(term) ?? 0;
  return sum;
}

/** About so many characters of a text, around the lines that match best, with a mark where it goes on. */
export function* excerptOf(
  text: string,
  chars: number,
  worths: ReadonlyMap<string, number>,
): Pausable<string> {
  if (text.length <= chars) return text;
  const pieces: { start: number; end: number; found: string[] }[] = [];
  let [best, bestWorth] = [0, 0];
  // Most lines of a long text can be passed over unread: in ASCII a word starts as its stem does, but for two letters.
  const starts = [...worths.keys()].map((term) =>
    term.slice(0, Math.max(1, term.length - 2)).replace(/\W/g, "."),
  );
  const mayMatch = new RegExp(`[^\\0-\\x7f]|(?<![a-z\\d])(?:${starts.join("|")})`, "i");
  for (const { 0: piece, index: start } of text.matchAll(PIECE)) {
    const found = mayMatch.test(piece) ? termsOf(piece).filter((term) => worths.has(term)) : [];
    pieces.push({ start, end: start + piece.length, found });
    if (pieces.length % 64 === 0) yield;
    if (found.length === 0) continue;
    // The lines just before it count for half.
    const near = pieces.slice(-4).flatMap((each) => each.found);
    const worth = worthOf(found, worths) + worthOf(near, worths);
    if (worth > bestWorth) [best, bestWorth] = [pieces.length - 1, worth];
  }

  let { start, end } = pieces[best] ?? { start: 0, end: 0 };
  for (let away = 1, length = 0; end - start > length; away++) {
    length = end - start;
    const [after, before] = [pieces[best + away], pieces[best - away]];
    if (after?.start === end && after.end - start <= chars) end = after.end;
    if (before?.end === start && end - before.start <= chars) start = before.start;
  }
  return `${start > 0 ? "… " : ""}${text.slice(start, end).trim()}${end < text.length ? " …" : ""}`;
}
