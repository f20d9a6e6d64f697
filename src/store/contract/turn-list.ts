import type { PageQuery } from "./common.js";

export interface TurnQuery extends PageQuery {
  readonly app?: string;
  readonly agent?: string;
  readonly session?: string;
  readonly subject?: string;
  /** All must match. Without a value, any turn that has the key does. */
  readonly tags?: readonly { readonly key: string; readonly value?: string }[];
  readonly since?: number;
  readonly until?: number;
}
