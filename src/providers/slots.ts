import { isObject, type JsonObject } from "../base/json.js";

/**
 * A message keeps its text, calls and attachments in fields of their own. Where a provider needs its reply
 * back in the exact order, `reasoning.blocks` holds that order: the provider's own blocks, with a slot
 * wherever one of those fields goes. Slots are stored, so their shape is permanent.
 */
export type Slot =
  | { readonly slot: "text"; readonly start: number; readonly end: number; readonly extra?: JsonObject }
  | { readonly slot: "call" | "attachment"; readonly extra?: JsonObject };

export function isSlot(block: JsonObject): block is Slot {
  if (block.extra !== undefined && !isObject(block.extra)) return false;
  if (block.slot === "text") return Number.isInteger(block.start) && Number.isInteger(block.end);
  return block.slot === "call" || block.slot === "attachment";
}
