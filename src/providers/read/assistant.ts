import type { JsonObject } from "../../base/json.js";
import type { Attachment, Message, ToolCall } from "../../core/message.js";
import type { ProviderFormat } from "../../core/settings.js";
import { present, unlessEmpty, withoutNulls } from "../members.js";
import { isSlot, type Slot } from "../slots.js";

/** Gives a call its own id, or else the next of `call_1`, `call_2` and so on. */
export type CallIds = (given: string | undefined) => string;

export function callIds(): CallIds {
  let made = 0;
  return (given) => given ?? `call_${++made}`;
}

/** An assistant message, gathered block by block. `extra` is what the provider put beside a block's content. */
export class AssistantBuilder {
  #content = "";
  readonly #calls: ToolCall[] = [];
  readonly #attachments: Attachment[] = [];
  readonly #blocks: JsonObject[] = [];
  /** Whether the blocks say anything that the message's own fields do not. */
  #needsBlocks = false;

  constructor(private readonly format: ProviderFormat) {}

  /** Text starts a paragraph, unless it `continues` the text just before it. */
  text(text: string, extra: JsonObject = {}, continues = false): void {
    const runsOn = continues && this.#blocks.at(-1)?.slot === "text";
    if (this.#content !== "" && text !== "" && !runsOn) this.#content += "\n\n";
    const start = this.#content.length;
    this.#content += text;
    this.#slot({ slot: "text", start, end: this.#content.length }, extra);
  }

  call(call: ToolCall, extra: JsonObject = {}): void {
    this.#calls.push(call);
    this.#slot({ slot: "call" }, extra);
  }

  attachment(attachment: Attachment, extra: JsonObject = {}): void {
    this.#attachments.push(present(attachment));
    this.#slot({ slot: "attachment" }, extra);
  }

  /** A block that only its provider understands: reasoning, or the work of a tool that the provider ran. */
  opaque(block: JsonObject): void {
    this.#blocks.push(block);
    this.#needsBlocks = true;
  }

  message(name?: string): Message {
    const blocks = this.#inUsualOrder() ? this.#blocks.filter((block) => !isSlot(block)) : this.#blocks;
    return present({
      role: "assistant",
      content: this.#content,
      name,
      toolCalls: unlessEmpty(this.#calls),
      attachments: unlessEmpty(this.#attachments),
      reasoning: this.#needsBlocks ? { provider: this.format, blocks } : undefined,
    });
  }

  #slot(slot: Slot, given: JsonObject): void {
    const extra = withoutNulls(given);
    const hasExtra = Object.keys(extra).length > 0;
    this.#blocks.push(hasExtra ? { ...slot, extra } : slot);
    this.#needsBlocks ||= hasExtra;
  }

  /** The provider's blocks, then at most one text, then calls: the order that needs no slots. */
  #inUsualOrder(): boolean {
    const letter = (block: JsonObject) => (!isSlot(block) ? "o" : block.extra ? "x" : block.slot[0]);
    return /^o*t?c*$/.test(this.#blocks.map(letter).join(""));
  }
}
