import { createHash } from "node:crypto";

const MARK = "\u0001";
// oxlint-disable-next-line no-control-regex -- finding these characters is the point
const UNSTORABLE = /[\u0000\u0001\p{Surrogate}]/gu;
// oxlint-disable-next-line no-control-regex -- likewise
const ESCAPED = /\u0001([0-9a-f]{4})/g;

/** PostgreSQL refuses NUL and both databases damage lone surrogates, so every string is stored escaped. */
export function escapeText(text: string): string {
  if (!text.includes("\0") && !text.includes(MARK) && text.isWellFormed()) return text;
  return text.replace(UNSTORABLE, (unit) => MARK + unit.charCodeAt(0).toString(16).padStart(4, "0"));
}

export function unescapeText(text: string): string {
  if (!text.includes(MARK)) return text;
  return text.replace(ESCAPED, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

const LONGEST_PLAIN_KEY = 64;

/** What an index holds for a name. PostgreSQL caps an index entry at 2.7 kB, so a long name ends in a hash. */
export function nameKey(name: string): string {
  return name.length <= LONGEST_PLAIN_KEY ? name : name.slice(0, LONGEST_PLAIN_KEY) + digest(name);
}

export function optionalKey(name: string | undefined): string | null {
  return name === undefined ? null : nameKey(name);
}

/** What the tag index holds for a key with this value, or with any value. */
export function tagKey(key: string, value?: string): string {
  return digest(JSON.stringify([key, value]));
}

/** What the tag index holds for one of a tally's marks. No tag can have the same. */
export function markKey(mark: string): string {
  return digest(`mark ${mark}`);
}

function digest(text: string): string {
  return createHash("sha256").update(text, "utf16le").digest("base64url").slice(0, 22);
}
