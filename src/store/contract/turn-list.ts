import type { PageQuery } from "./common.js";

export interface TurnQuery extends PageQuery {
  readonly app?: string;
  readonly agent?: string;
  readonly session?: string;
  readonly subject?: string;
  /** All must match. Without a value, any turn that has the key does. */
  readonly tags?: readonly { readonly key: string; readonly value?: string }[];
  /** All must be among those that its tally gave it. */
  readonly marks?: readonly string[];
  readonly withoutMark?: string;
  /** Each must stand in the words that its tally kept. They hold only letters, digits and spaces. */
  readonly words?: readonly string[];
  readonly since?: number;
  readonly until?: number;
}
