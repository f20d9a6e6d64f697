// These types are stored, as part of a window's trace.

export interface Trims {
  readonly past: Trim;
  readonly loop: Trim;
}

export const NO_TRIMS: Trims = { past: {}, loop: {} };

/** What a window has done to the past exchanges, or to the loop, to save room. It holds until it must change. */
export interface Trim {
  /** Calls made before this message are folded. */
  readonly foldBefore?: number;
  /** The same for calls to tools with `fold: false`. */
  readonly foldAllBefore?: number;
  readonly cut?: ExchangeCut;
}

/** How one exchange that is too large is shortened. */
export interface ExchangeCut {
  readonly firstSeq: number;
  /** Later messages are whole. */
  readonly throughSeq: number;
  /** The rounds of calls before this message are left out, behind a note. */
  readonly leaveOutBefore?: number;
  /** The most that a result or an argument keeps. */
  readonly dataTokens?: number;
  /** The most that anything else keeps. */
  readonly textTokens?: number;
  /** Whether all attachments but the brief's are left out. */
  readonly detached?: true;
}
