const SHORTEST = 2048;
export const LONGEST_SLICE = 8192;

// Places where both encodings start a new token whatever stands around them: a line's first character, a
// space after a word, and punctuation after a letter or digit.
const TOKEN_START =
  /(?<=\n)[^\s\u0085/]|(?<=[^\s\u0085]) |(?<=[A-Za-z0-9\u3041-\u3096\u4e00-\u9fa5])[!-&(-/:-@，。、]/;

/**
 * Splits a text so that the counts of the slices add up to the count of the whole. A run of more than
 * 6,000 characters with no such place is split regardless, which can change the count by a token or so
 * each time: tokenizing a longer word at once would hold up other requests.
 */
export function* slicesOf(text: string): Generator<string> {
  let start = 0;
  while (text.length - start > 2 * SHORTEST) {
    const found = text.slice(start + SHORTEST, start + LONGEST_SLICE).search(TOKEN_START);
    if (found === -1 && text.length - start <= LONGEST_SLICE) break;
    let end = start + (found === -1 ? LONGEST_SLICE : SHORTEST + found);
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    yield text.slice(start, end);
    start = end;
  }
  yield text.slice(start);
}

export function isOneSlice(text: string): boolean {
  return text.length <= 2 * SHORTEST;
}
