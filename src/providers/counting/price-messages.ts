import { isObject, stringifyExact } from "../../base/json.js";
import type { Count } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import { priceTools, scale } from "./price-tools.js";
import { type Entry, type Part, settled } from "./prompt.js";

// Sealed reasoning is the encrypted text in base64, inside an envelope. Prose has about 4.5 bytes a token
// and so 6 characters; 5 leans to the safe side.
const SEALED = { envelopeChars: 100, charsPerToken: 5 };

// The words around tools that are added in the middle of a conversation.
const LATER_TOOLS = 95;

export function priceEntries(entries: readonly Entry[], model: Model, count: Count): number {
  const { framing } = model;
  const parts = entries.flatMap((entry) => entry.parts);
  let tokens = priceParts(parts, model, count) + priceParallelCalls(parts, model);
  if (entries[0]?.role === "assistant") tokens += framing.leadIn;
  for (const entry of entries) {
    if (speaks(entry)) tokens += framing.message;
    if (entry.name) tokens += 1 + scale(count(entry.name), model);
  }
  return tokens;
}

/** Formats group calls and results into messages differently, so those bring their own framing. */
function speaks({ parts }: Entry): boolean {
  const said = parts.filter((part) => part.kind !== "text" || part.text !== "");
  return said.length === 0 || said.some((part) => part.kind === "text" || part.kind === "media");
}

function priceParallelCalls(parts: readonly Part[], { framing: { parallel } }: Model): number {
  let [tokens, run] = [0, 0];
  for (const part of parts) {
    run = part.kind === "call" ? run + 1 : 0;
    if (run === 2) tokens += parallel.group + parallel.call;
    if (run >= 2) tokens += parallel.call;
  }
  return tokens;
}

export function priceParts(parts: readonly Part[], model: Model, count: Count): number {
  const { framing } = model;
  const text = (value: string): number => scale(count(value), model);
  // Results are matched to calls by order: ids may repeat, and never change a count.
  let called: string[] = [];
  let answered = 0;

  const price = (part: Part): number => {
    switch (part.kind) {
      case "text":
        return text(part.text);
      case "data":
        return priceData(part.value, model, count);
      case "media":
        return model.mediaTokens(part.attachment, count);
      case "reasoning": {
        // The text may be only a summary of what is sealed.
        const sealed = Math.ceil((part.sealed.length - SEALED.envelopeChars) / SEALED.charsPerToken);
        return Math.max(text(part.text), sealed);
      }
      case "tools":
        return LATER_TOOLS + priceTools(part.tools, model, count);
      case "held":
        return 0;
      case "call":
        if (answered > 0) [called, answered] = [[], 0];
        called.push(part.name);
        return framing.call + text(part.name) + priceData(part.input, model, count);
      case "result": {
        const tool = called[answered++] ?? part.name ?? "";
        const name = framing.namesResults ? text(tool) : 0;
        return framing.result + name + priceParts(part.parts, model, count);
      }
    }
  };
  return parts.reduce((sum, part) => sum + price(part), 0);
}

/** Arguments or a JSON result, as a value or as JSON text. */
function priceData(data: unknown, model: Model, count: Count): number {
  const { member } = model.framing;
  if (member === undefined && typeof data === "string") return scale(count(data), model);

  const value = settled(data);
  if (member === undefined || !isObject(value)) return scale(count(shown(value)), model);
  const members = Object.entries(value).filter(([, inner]) => inner !== undefined);
  const words = members.map(([key, inner]) => `${key} ${shown(inner)}`).join(" ");
  return member * members.length + scale(count(words), model);
}

function shown(value: unknown): string {
  return typeof value === "string" ? value : stringifyExact(value ?? null);
}
