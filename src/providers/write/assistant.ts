import type { JsonObject } from "../../base/json.js";
import type { Message, ToolCall } from "../../core/message.js";
import { quote } from "../quote.js";
import { isSlot, type Slot } from "../slots.js";
import type { Dialect, Fragment, Writing } from "./dialect.js";

/** An assistant message's fragments in the order that its provider gave them. What has no slot comes last. */
export function arrangeAssistant(
  message: Message,
  calls: readonly ToolCall[],
  media: readonly Fragment[],
  writing: Writing,
): Fragment[] {
  const { dialect, current, unfinished, report } = writing;
  const sent = current || !dialect.dropsPastThinking ? message : withoutThinking(message, dialect);
  if (sent !== message) report("reasoning-stale", "The thinking of a past turn is left out.");
  const blocks = ownBlocks(sent, writing);
  const texts = splitText(message.content, blocks.filter(isSlot));
  const unplaced = {
    text: texts.map((text): Fragment => ({ kind: "text", text, report })).values(),
    attachment: media.values(),
    call: calls.map((call): Fragment => ({ kind: "call", call, report })).values(),
  };
  const placed = blocks.flatMap((stored): Fragment[] => {
    if (isSlot(stored)) {
      const fragment = unplaced[stored.slot].next().value;
      return fragment ? [{ ...fragment, extra: stored.extra }] : [];
    }
    const block = current || !unfinished.has(stored) ? dialect.writeOpaque(stored, writing) : undefined;
    if (block) return [{ kind: "opaque", block, report }];
    report("reasoning-omitted", `A block that ${dialect.format} does not take back is left out.`);
    return [];
  });
  return [...placed, ...unplaced.text, ...unplaced.attachment, ...unplaced.call];
}

/** The message's opaque blocks, where they may go to this provider. */
function ownBlocks({ reasoning }: Message, { dialect, report }: Writing): readonly JsonObject[] {
  if (!reasoning || reasoning.provider === dialect.format) return reasoning?.blocks ?? [];
  report(
    "reasoning-omitted",
    `Reasoning and other blocks that only ${quote(reasoning.provider)} can read are left out.`,
  );
  return [];
}

/** `Provider.withoutThinking`. */
export function withoutThinking(message: Message, dialect: Dialect): Message {
  const { provider, blocks = [] } = message.reasoning ?? {};
  const kept = blocks.filter((block) => !dialect.isThinking?.(block));
  if (provider !== dialect.format || kept.length === blocks.length) return message;
  return { ...message, reasoning: { provider, blocks: kept } };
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
