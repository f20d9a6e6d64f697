import type { FitInput, Fitted } from "../fit.js";
import type { PricedExchange } from "../history.js";
import type { Overflow } from "../overflow.js";
import type { LayoutName } from "../section-kinds.js";

/** How a window is arranged, and how its history gives way. */
export interface Layout {
  /** Its column in the table of sections. */
  readonly name: LayoutName;
  /** Whether a session's next window starts its history where the last one did. */
  readonly holdsStart: boolean;
  /** Whether a body carries the provider's cache marks and keys. */
  readonly marksCache: boolean;
  /** `waiting` is what may replace parts of `input` once the prompt's start has to change anyway. */
  fit<E extends PricedExchange>(input: FitInput<E>, waiting: Partial<FitInput<E>>): Fitted<E> | Overflow;
}
