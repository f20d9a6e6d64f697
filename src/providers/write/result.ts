import type { JsonObject } from "../../base/json.js";
import { kindOf, type Message } from "../../core/message.js";
import { quote } from "../quote.js";
import { splitBlocks } from "../slots.js";
import type { Attached } from "./attachments.js";
import type { CallFragment, Fragment, ToolResult, Writing } from "./dialect.js";
import { callIdRule, mapName } from "./names.js";
import { FILLER, isBlank } from "./text.js";

/** A result, and those of its attachments that must follow in a user message. */
export function toResult(
  message: Message,
  answers: CallFragment | undefined,
  attached: Attached[],
  { dialect, rules, report }: Writing,
): { result: ToolResult; outside: Fragment[] } {
  const id = mapName(message.toolCallId ?? "", callIdRule(dialect.callId, rules));
  const name = mapName(message.name ?? "", dialect.toolName);
  const failed = message.isError === true;
  const own = splitBlocks(message, dialect.format, (block) => !failed && dialect.takesBlock?.(block, "tool"));
  const lines = own.text === "" ? [] : [own.text];
  const media: JsonObject[] = [];
  const outside: Fragment[] = [];
  for (const each of attached) {
    if (typeof each === "string") lines.push(each);
    else if (rules.mediaInResults && dialect.takesInResult(each.attachment, failed)) media.push(each.block);
    else outside.push({ kind: "media", block: each.block, report });
  }
  if (outside.length > 0) {
    report(
      "attachment-moved",
      "The model takes no such attachment in a result, so a user message carries it.",
    );
    lines.push("[The attachments follow the results.]");
    outside.unshift({ kind: "text", text: `[Attached to the result of tool ${quote(name)}]`, report });
  }

  if (failed && !dialect.flagsErrors?.(rules)) {
    report("error-as-text", "The provider has no flag for a failed tool, so the result says so.");
    lines.unshift("[The tool failed.]");
  }
  let text = lines.join("\n");
  if (!dialect.takesBlankResults && isBlank(text) && own.blocks.length === 0) {
    text = media.length > 0 ? FILLER.attachment : FILLER.result;
    report("blank-text", `The provider refuses a blank result, so it reads ${text}.`);
  }
  const kind = message.reasoning?.provider === dialect.format ? kindOf(message) : undefined;
  return { result: { id, name, text, failed, media, blocks: own.blocks, kind, answers }, outside };
}
