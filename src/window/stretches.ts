import { stringifyExact } from "../base/json.js";
import type { Stretch } from "../core/reuse.js";
import type { ReceiptHead } from "../records/window-record.js";
import { digest, fingerprint } from "../base/fingerprint.js";
import type { PayloadParts } from "./payload.js";

/** A window's prompt in the order that a provider reads it, to compare with the window before. */
export function stretchesOf(
  { plan, writer, tools, blocks, past, turn }: PayloadParts,
  cost: ReceiptHead["spend"],
): Stretch[] {
  const stretches: Stretch[] = [
    { id: "model", print: writer.print, tokens: 0 },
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
    for (const { receipt, print } of members) {
      reached += receipt.usedTokens;
      const tokens = Math.round((cost.system * reached) / size) - shared;
      shared += tokens;
      stretches.push({ id: receipt.id, print: receipt.id === "conversation" ? pastPrint : print, tokens });
    }
  }

  if (plan.target.conversation === "messages")
    stretches.push({ id: "conversation", print: pastPrint, tokens: cost.history });
  const context = blocks.find(({ place }) => place === "context");
  if (context)
    stretches.push({ id: "context", print: digest(printsOf(context.members)), tokens: cost.context });
  const print = turn.items.map((item) => fingerprint(stringifyExact(item))).join("");
  stretches.push({ id: "turn", print, tokens: cost.turn });
  return stretches;
}

function printsOf(units: readonly { readonly print: string }[]): string {
  return units.reduce((all, { print }) => all + print, "");
}
