export interface Warning {
  readonly code: string;
  readonly message: string;
  /** For a definition: a JSON Pointer into it. */
  readonly path?: string;
}

/** One way in which the window differs from what was sent or stored. */
export interface Repair {
  readonly code: string;
  readonly message: string;
  /** The message concerned, by its place in the conversation. */
  readonly seq?: number;
  /** For a renamed tool or call id: the caller's name and the window's. */
  readonly from?: string;
  readonly to?: string;
}

export type Fit = "kept" | "cut" | "dropped";

/** Why something was cut or dropped. */
export type Reason = "section-budget" | "window-limit" | "memory-window" | "eviction";
