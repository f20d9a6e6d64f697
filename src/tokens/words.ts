import type { Count } from "../core/message.js";
import { LONGEST_SLICE } from "./slices.js";

const [OTHER, LETTER, DIGIT, SPACE, MARK, APOSTROPHE, LINE] = [0, 1, 2, 3, 4, 5, 6];
const KINDS = [/[^]/, /[a-z]/i, /\d/, / /, /[!-&(-/:-@[-`{-~]/, /'/, /[\r\n]/];
const KIND_OF = Uint8Array.from({ length: 256 }, (_, code) =>
  KINDS.findLastIndex((kind) => kind.test(String.fromCharCode(code))),
);

const anyOf = (...kinds: number[]): number => kinds.reduce((bits, kind) => bits | (1 << kind), 0);

/** After each kind of character, those at which both encodings start a new token whatever stands around them. */
const STARTS_AFTER = new Uint8Array(KINDS.length);
STARTS_AFTER[LETTER] = anyOf(DIGIT, SPACE, MARK, LINE);
STARTS_AFTER[DIGIT] = anyOf(LETTER, SPACE, MARK, APOSTROPHE, LINE);
STARTS_AFTER[MARK] = STARTS_AFTER[APOSTROPHE] = anyOf(DIGIT, SPACE);
STARTS_AFTER[LINE] = anyOf(LETTER, DIGIT);

// A slot is a word's length, its count and its bytes. They take half a megabyte in all, so they stay near the core.
const SLOT_BITS = 14;
const SLOT_BYTES = 32;
const LONGEST_WORD = SLOT_BYTES - 2;

const bytes = Buffer.alloc(3 * LONGEST_SLICE);

/** The same counts of slices, made a word at a time. Most words have come before, and cost little more than reading them. */
export function byWords(count: Count): Count {
  const slots = new Uint8Array(SLOT_BYTES << SLOT_BITS);

  function countWord(start: number, end: number, hash: number): number {
    const length = end - start;
    const slot = (hash >>> (32 - SLOT_BITS)) * SLOT_BYTES;
    let same = 0;
    if (slots[slot] === length)
      while (same < length && slots[slot + 2 + same] === bytes[start + same]) same++;
    if (same === length) return slots[slot + 1] as number;

    const tokens = count(bytes.toString("utf8", start, end));
    if (length > LONGEST_WORD) return tokens;
    slots[slot] = length;
    slots[slot + 1] = tokens;
    for (let at = 0; at < length; at++) slots[slot + 2 + at] = bytes[start + at] as number;
    return tokens;
  }

  return (slice) => {
    const length = bytes.write(slice);
    let tokens = 0;
    let start = 0;
    let hash = 0;
    let before = OTHER;
    for (let at = 0; at < length; at++) {
      const byte = bytes[at] as number;
      const kind = KIND_OF[byte] as number;
      if (((STARTS_AFTER[before] as number) >> kind) & 1) {
        tokens += countWord(start, at, hash);
        start = at;
        hash = 0;
      }
      hash = Math.imul(hash ^ byte, 0x9e3779b1);
      before = kind;
    }
    return length === 0 ? 0 : tokens + countWord(start, length, hash);
  };
}
