import { isUtf8 } from "node:buffer";
import type { Findings } from "./findings.js";

/**
 * A file's text, however it was saved: no byte order mark, and every line ended by LF, so that a checkout
 * on Windows has the same version as one on Linux. Nothing, after a fault, where it is not text.
 */
export function decodeText(bytes: Buffer, file: string, findings: Findings): string | undefined {
  const wide = wideEncodingOf(bytes);
  const decoded = wide ? decodeWide(bytes, wide) : decodeNarrow(bytes, file, findings);
  if (decoded === undefined) {
    findings.fault(
      { file },
      "This file's encoding cannot be told, or the file is damaged. Save it as UTF-8.",
    );
    return undefined;
  }
  const text = toLineFeeds(decoded.replace(/^\uFEFF+/, ""));
  if (!text.includes("\0")) return text;
  findings.fault(
    { file, line: lineAt(text, text.indexOf("\0")) },
    "This file holds a NUL byte, so it is not plain text in one encoding. Save it as UTF-8 text.",
  );
  return undefined;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

// CR CR LF is what a CRLF file becomes when it is converted twice.
const toLineFeeds = (text: string) => text.replace(/\r\r?\n|\r/g, "\n");

// PowerShell's >> appends UTF-16 to a file that was not. Read as UTF-16, the first part would be noise.
const NARROW_WORDS = /[a-z]{2} [a-z]{2}[ -~]{3}/i;

interface Wide {
  readonly width: 2 | 4;
  readonly bigEndian: boolean;
}

function wideEncodingOf(bytes: Buffer): Wide | undefined {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000") return { width: 4, bigEndian: false };
  if (start === "0000feff") return { width: 4, bigEndian: true };
  if (start.startsWith("fffe")) return { width: 2, bigEndian: false };
  if (start.startsWith("feff")) return { width: 2, bigEndian: true };

  // With no mark, UTF-16 shows in its spaces, line ends and Latin letters: their NULs are all on one side.
  let [even, odd] = [0, 0];
  for (let at = bytes.indexOf(0); at !== -1; at = bytes.indexOf(0, at + 1)) {
    if (at % 2 === 0) even++;
    else odd++;
  }
  const [few, many] = [Math.min(even, odd), Math.max(even, odd)];
  const isWide = many > bytes.length / 8 && few <= many / 8 && !NARROW_WORDS.test(bytes.toString("latin1"));
  return isWide ? { width: 2, bigEndian: even > odd } : undefined;
}

function decodeWide(bytes: Buffer, { width, bigEndian }: Wide): string | undefined {
  if (bytes.length % width !== 0) return undefined;
  const ordered = bigEndian ? Buffer.from(bytes)[width === 2 ? "swap16" : "swap32"]() : bytes;
  let text = width === 2 ? ordered.toString("utf16le") : "";
  for (let at = 0; width === 4 && at < ordered.length; at += 4) {
    const point = ordered.readUInt32LE(at);
    if (point > 0x10ffff) return undefined;
    text += String.fromCodePoint(point);
  }
  return text.isWellFormed() ? text : undefined;
}

// Bytes 0x80 to 0x9F. Some releases of Node's TextDecoder read them as Latin-1 controls.
const WINDOWS_1252 = "€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
const HIGH_BYTES = /[\x80-\xff]+/g;
// Western text has its accents a few at a time. Whole words of them are another script in another encoding.
const LONGEST_WESTERN_RUN = 4;

/** UTF-8, or Windows-1252 for the bytes that are not: text pasted from elsewhere can mix the two. */
function decodeNarrow(bytes: Buffer, file: string, findings: Findings): string | undefined {
  if (isUtf8(bytes)) return bytes.toString("utf8");
  const raw = toLineFeeds(bytes.toString("latin1"));
  const runs = Array.from(raw.matchAll(HIGH_BYTES), (match) => ({ run: match[0], at: match.index }));
  const foreign = runs.filter(({ run }) => !isUtf8(Buffer.from(run, "latin1")));
  const isWestern = (run: string) =>
    !fromWindows1252(run).includes("\uFFFD") && new Set(run).size <= LONGEST_WESTERN_RUN;
  const [first] = foreign;
  if (!first || !foreign.every(({ run }) => isWestern(run))) return undefined;

  findings.warn(
    { file, line: lineAt(raw, first.at) },
    `This file is not UTF-8 and was read as Windows-1252, which gives "${fromWindows1252(first.run)}" here. Save it as UTF-8.`,
  );
  // A pair such as É” is valid UTF-8 by chance, so UTF-8 is believed only where it is the rule.
  const mixed = runs.length >= 2 * foreign.length;
  return raw.replace(HIGH_BYTES, (run) => {
    const piece = Buffer.from(run, "latin1");
    return mixed && isUtf8(piece) ? piece.toString("utf8") : fromWindows1252(run);
  });
}

function fromWindows1252(latin1: string): string {
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}
