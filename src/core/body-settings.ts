import type { JsonObject } from "../base/json.js";
import type { ToolChoice } from "./settings.js";

export type CacheTtl = "5m" | "1h";

/** What a turn asks of a body apart from its prompt, once its format is known. */
export interface BodySettings {
  readonly toolChoice?: ToolChoice;
  readonly providerTools?: readonly JsonObject[];
  readonly parameters?: JsonObject;
  readonly cacheTtl?: CacheTtl;
  /** The fields of a gateway client's own body. They are laid over all else, and never checked or changed. */
  readonly clientFields?: JsonObject;
}
