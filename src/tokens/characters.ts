/** How characters are told apart for weighing. The fitted weights are in this order, so a change needs a new fit. */

/** Each of these is a kind of its own: ASCII, and the letters that tell apart the languages of one script. */
const SINGLED_OUT = [
  [0x0000, 0x0180],
  [0x0430, 0x04f0],
  [0x0620, 0x06d8],
] as const;

/** Where each stretch of UTF-16 starts, and the kind of all others in it. `rare` is what few vocabularies cover. */
// prettier-ignore
const STRETCHES = Object.entries({
  0x0000: "ascii", 0x0080: "latin-signs", 0x00c0: "latin", 0x0180: "latin-rare", 0x0300: "accents", 0x0370: "greek",
  0x0400: "cyrillic-capitals", 0x0430: "cyrillic", 0x0460: "cyrillic-rare", 0x0530: "armenian", 0x0590: "hebrew",
  0x0600: "arabic", 0x0660: "arabic-extended", 0x0700: "rare-two-bytes", 0x0800: "rare", 0x0900: "devanagari",
  0x0980: "bengali", 0x0a00: "gurmukhi", 0x0a80: "gujarati", 0x0b00: "odia", 0x0b80: "tamil", 0x0c00: "telugu",
  0x0c80: "kannada", 0x0d00: "malayalam", 0x0d80: "sinhala", 0x0e00: "thai", 0x0e80: "rare", 0x0f00: "tibetan",
  0x1000: "myanmar", 0x10a0: "georgian", 0x1100: "rare", 0x1200: "ethiopic", 0x13a0: "rare", 0x1780: "khmer",
  0x1800: "rare", 0x1e00: "latin-dotted", 0x1ea0: "vietnamese", 0x1f00: "greek-extended", 0x2000: "punctuation",
  0x2070: "symbols", 0x2c00: "rare", 0x3000: "wide-punctuation", 0x3040: "hiragana", 0x30a0: "katakana",
  0x3100: "rare", 0x4e00: "han", 0xa000: "rare", 0xac00: "hangul", 0xd800: "surrogates", 0xe000: "rare",
  0xff00: "wide-punctuation",
});

const NAMES = [...new Set(STRETCHES.map(([, name]) => name))];

/** By code unit. The first kinds are the stretches, and the rest are single characters. */
export const KIND_OF = new Uint16Array(0x10000);
for (const [start, name] of STRETCHES) KIND_OF.fill(NAMES.indexOf(name), Number(start));

/** By kind: the stretch that it lies in. */
export const STRETCH_OF = NAMES.map((_, kind) => kind);
for (const [start, end] of SINGLED_OUT) {
  for (let code = start; code < end; code++) KIND_OF[code] = STRETCH_OF.push(KIND_OF[code] ?? 0) - 1;
}

const GROUP_PATTERNS = [..."abcdefghijklmnopqrstuvwxyz", "\n", " ", "[A-Z]", "[0-9]", "[!-~]", "[\t\r]"].map(
  (pattern) => new RegExp(pattern),
);

/** Pairs of neighbours are weighed by these coarser groups. The last is for all that is not ASCII. */
export const GROUPS = GROUP_PATTERNS.length + 1;

/** By code unit. */
export const GROUP_OF = new Uint8Array(0x10000).fill(GROUPS - 1);
for (let code = 0; code < 128; code++) {
  const group = GROUP_PATTERNS.findIndex((pattern) => pattern.test(String.fromCharCode(code)));
  if (group >= 0) GROUP_OF[code] = group;
}

/** A text is weighed as if a line had just ended, which makes the weight of lines the sum of theirs. */
export const GROUP_AT_START = GROUP_OF[0x0a] ?? 0;
