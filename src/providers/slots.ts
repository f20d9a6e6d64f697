import { isObject, type JsonObject, parseExact } from "../base/json.js";
import type { Message } from "../core/message.js";
import { parseObject } from "./write/exact-object.js";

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

/**
 * A user message or a result can hold blocks of its provider's own. They stand in its text as JSON, which any
 * model can read, and a slot says where, so that no text of a user's or a tool's can pass for one.
 */
export const blockSlot = (start: number, end: number): JsonObject => ({ slot: "block", start, end });

/** A message's own blocks that `takes` allows, and the rest of its text. A block that was cut stays text. */
export function splitBlocks(
  { content, reasoning }: Message,
  format: string,
  takes: (block: JsonObject) => boolean | undefined,
): { text: string; blocks: JsonObject[] } {
  const blocks: JsonObject[] = [];
  const texts: string[] = [];
  let covered = 0;
  for (const { slot, start, end } of reasoning?.provider === format ? (reasoning.blocks ?? []) : []) {
    if (slot !== "block" || typeof start !== "number" || typeof end !== "number" || start < covered) continue;
    const block = objectIn(content.slice(start, end));
    if (!block || !takes(block)) continue;
    blocks.push(block);
    texts.push(content.slice(covered, start));
    covered = end;
  }
  if (blocks.length === 0) return { text: content, blocks };
  const rest = [...texts, content.slice(covered)].map((text) => text.replace(/^\n\n|\n\n$/g, ""));
  return { text: rest.filter(Boolean).join("\n\n"), blocks };
}

/** Where in a message's text each of its attachments stood, as after "Before:" and "After:". It holds for any provider. */
export const placesSlot = (at: readonly number[]): JsonObject => ({ slot: "places", at });

/** The text before each attachment, and after the last. Nothing where the places no longer fit the message. */
export function textsAround(text: string, { reasoning, attachments = [] }: Message): string[] | undefined {
  const at = reasoning?.blocks?.find(({ slot }) => slot === "places")?.at;
  if (!Array.isArray(at) || at.length !== attachments.length) return undefined;
  const ends = [...at.map(Number), text.length];
  const isBreak = (end: number) => end === 0 || end === text.length || text.startsWith("\n\n", end);
  if (!ends.every((end, index) => isBreak(end) && end >= (ends[index - 1] ?? 0))) return undefined;
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end).replace(/^\n\n/, ""));
}

/** The object that JSON text holds, with its numbers exact, where a body can hold it. */
export function objectIn(text: string): JsonObject | undefined {
  return parseObject(text) && (parseExact(text) as JsonObject);
}
