/** A part of a prompt. Its `print` is the fingerprints of its units (sections, messages) end to end. */
export interface Segment {
  /** A section's id, or `model`, `tools`, `conversation`, `context` or `turn`. */
  readonly id: string;
  readonly print: string;
  readonly tokens: number;
}

/** What is kept of a segment to compare the next window with: id, length and digest of its print, tokens. */
export type Mark = readonly [id: string, length: number, digest: string, tokens: number];

export type Digest = (print: string) => string;

export interface Reuse {
  readonly tokens: number;
  readonly brokenBy: string | null;
}

export function marksOf(segments: readonly Segment[], digest: Digest): Mark[] {
  return segments.map(({ id, print, tokens }) => [id, print.length, digest(print), tokens]);
}

export interface Comparison {
  readonly previous: readonly Mark[];
  readonly current: readonly Segment[];
  /** Whether the history begins at a later message than it did. */
  readonly evicted: boolean;
  /** Whether more calls are folded than were. */
  readonly folded: boolean;
  /** Whether both are windows of one turn, so that all of the previous one should repeat. */
  readonly sameTurn: boolean;
}

/** How much of the previous window's start the current one repeats, in whole sections and messages. */
export function measureReuse(
  { previous, current, evicted, folded, sameTurn }: Comparison,
  digest: Digest,
): Reuse {
  const print = current.reduce((all, segment) => all + segment.print, "");
  let offset = 0;
  let tokens = 0;
  for (const [index, [id, length, expected, cost]] of previous.entries()) {
    if (digest(print.slice(offset, offset + length)) === expected) {
      offset += length;
      tokens += cost;
      continue;
    }
    const now = current[index]?.id;
    const isNew = now !== undefined && !PAST.has(now) && !previous.some(([earlier]) => earlier === now);
    if (isNew) return { tokens, brokenBy: now };

    const afterPast = id === "delivery" && previous[index - 1]?.[0] === "conversation" && !sameTurn;
    if (!PAST.has(id) && !afterPast) return { tokens, brokenBy: id };
    if (evicted) return { tokens, brokenBy: "eviction" };
    if (folded && (id === "conversation" || sameTurn)) return { tokens, brokenBy: "folding" };
    // A new turn is not expected to repeat what followed the last one's history.
    return { tokens, brokenBy: id === "conversation" || sameTurn ? "conversation" : null };
  }
  return { tokens, brokenBy: null };
}

const PAST = new Set(["conversation", "context", "turn"]);
