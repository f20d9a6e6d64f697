import type { JsonObject } from "../../base/json.js";
import type { Message, ToolCall } from "../../core/message.js";
import { quote } from "../quote.js";
import { isSlot, type Slot } from "../slots.js";
import type { Dialect, Fragment } from "./dialect.js";
import type { Report } from "./report.js";

interface Parts {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  readonly media: readonly Fragment[];
  readonly blocks: readonly JsonObject[];
}

/** The message's opaque blocks, where they may go to this provider. */
export function ownBlocks({ reasoning }: Message, dialect: Dialect, report: Report): readonly JsonObject[] {
  if (!reasoning || reasoning.provider === dialect.format) return reasoning?.blocks ?? [];
  report(
    "reasoning-omitted",
    `Reasoning and other blocks that only ${quote(reasoning.provider)} can read are left out.`,
  );
  return [];
}

/** An assistant message's fragments in the order that its provider gave them. What has no slot comes last. */
export function arrangeAssistant(
  parts: Parts,
  dialect: Dialect,
  current: boolean,
  report: Report,
): Fragment[] {
  const texts = splitText(parts.text, parts.blocks.filter(isSlot));
  const unplaced = {
    text: texts.map((text): Fragment => ({ kind: "text", text, report })).values(),
    attachment: parts.media.values(),
    call: parts.calls.map((call): Fragment => ({ kind: "call", call, report })).values(),
  };
  const placed = parts.blocks.flatMap((stored): Fragment[] => {
    if (isSlot(stored)) {
      const fragment = unplaced[stored.slot].next().value;
      return fragment ? [{ ...fragment, extra: stored.extra }] : [];
    }
    const block = dialect.writeOpaque(stored, current);
    if (block) return [{ kind: "opaque", block, report }];
    report("reasoning-omitted", `A block that ${dialect.format} does not take back is left out.`);
    return [];
  });
  return [...placed, ...unplaced.text, ...unplaced.attachment, ...unplaced.call];
}

/** The text of each slot. Where the text has been edited and they no longer cover it, it stays whole. */
function splitText(text: string, slots: readonly Slot[]): string[] {
  const whole = text === "" ? [] : [text];
  const texts: string[] = [];
  let covered = 0;
  for (const slot of slots) {
    if (slot.slot !== "text") continue;
    const inOrder = covered <= slot.start && slot.start <= slot.end;
    const part = text.slice(slot.start, slot.end);
    if (!inOrder || text.slice(covered, slot.start).trim() !== "" || !part.isWellFormed()) return whole;
    texts.push(part);
    covered = slot.end;
  }
  return covered === text.length ? texts : whole;
}
