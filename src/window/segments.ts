import { digest, fingerprint } from "../base/fingerprint.js";
import { stringifyExact } from "../base/json.js";
import type { Segment } from "../core/reuse.js";
import type { Prompt } from "./window.js";

/** A prompt in the order that a provider reads it, to compare with the one before. */
export function segmentsOf({ renderer, tools, blocks, past, turn, spend: cost }: Prompt): Segment[] {
  const segments: Segment[] = [
    { id: "model", print: renderer.print, tokens: 0 },
    { id: "tools", print: tools.print, tokens: cost.tools },
  ];
  const pastPrint = printsOf(past);

  // The sections share the system text's cost by their sizes.
  const sections = blocks.filter(({ place }) => place !== "context");
  let size = 0;
  for (const { members } of sections) for (const { receipt } of members) size += receipt.usedTokens;
  let reached = 0;
  let shared = 0;
  for (const { members } of sections) {
    for (const { kind, receipt, print } of members) {
      reached += receipt.usedTokens;
      const tokens = Math.round((cost.system * reached) / size) - shared;
      shared += tokens;
      segments.push({ id: receipt.id, print: kind === "conversation" ? pastPrint : print, tokens });
    }
  }

  if (renderer.shape.conversation === "messages")
    segments.push({ id: "conversation", print: pastPrint, tokens: cost.history });
  const context = blocks.find(({ place }) => place === "context");
  if (context)
    segments.push({ id: "context", print: digest(printsOf(context.members)), tokens: cost.context });
  const print = turn.items.map((item) => fingerprint(stringifyExact(item))).join("");
  segments.push({ id: "turn", print, tokens: cost.turn });
  return segments;
}

function printsOf(units: readonly { readonly print: string }[]): string {
  return units.reduce((all, { print }) => all + print, "");
}
