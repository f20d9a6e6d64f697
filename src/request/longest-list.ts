/** Where a JSON list stands in a body. */
export interface ListPlace {
  /** Just after its opening bracket. */
  readonly start: number;
  /** For each item, how far from `start` the comma or the bracket after it is. */
  readonly ends: readonly number[];
}

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** The longest list in UTF-8 JSON, found without parsing. It means nothing unless the JSON proves valid. */
export function longestList(bytes: Uint8Array): ListPlace {
  let longest: ListPlace = { start: 0, ends: [] };
  let [start, depth] = [0, 0];
  let ends: number[] = [];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = closingQuote(bytes, at + 1);
    else if (depth === 0) {
      if (byte === OPEN_LIST) [start, depth, ends] = [at + 1, 1, []];
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === COMMA && depth === 1) ends.push(at - start);
    else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && --depth === 0) {
      ends.push(at - start);
      if (at - start > (longest.ends.at(-1) ?? 0)) longest = { start, ends };
    }
  }
  return longest;
}

function closingQuote(bytes: Uint8Array, from: number): number {
  let at = from;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) break;
    if (byte === BACKSLASH) at++;
  }
  return at;
}
