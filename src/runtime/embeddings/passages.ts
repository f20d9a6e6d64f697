// Small models take 256 or 512 tokens, and some servers refuse more. Bytes bound tokens in any script.
const BYTES_OF_A_PASSAGE = 900;
const MOST_PASSAGES = 8;

/** The passages of a text that are embedded: all of a short one, and some at even distances in a long one. */
export function passagesOf(text: string, most = MOST_PASSAGES): string[] {
  const bytes = Buffer.from(text);
  const needed = Math.ceil(bytes.length / BYTES_OF_A_PASSAGE);
  const [count, size] = [Math.min(needed, most), Math.ceil(bytes.length / needed)];
  return Array.from({ length: count }, (_, n) => {
    const from = Math.floor((n * (bytes.length - size)) / Math.max(1, count - 1));
    // A character may be split at either end.
    return bytes.toString("utf8", from, from + size).replaceAll("\ufffd", "");
  }).filter((passage) => passage.trim() !== "");
}
