import { digest } from "../base/fingerprint.js";
import type { Segment } from "../core/reuse.js";
import type { Prompt, SentRun } from "./window.js";

/** A prompt in the order that a provider reads it, to compare with the one before. The first `foldedRuns` of its
 * messages are a segment of their own, since they outlast the next batch of folding. */
export function segmentsOf(
  { renderer, tools, blocks, past, turn, spend: cost }: Prompt,
  foldedRuns: number,
): Segment[] {
  const segments: Segment[] = [
    { id: "model", print: renderer.print, tokens: 0 },
    { id: "tools", print: tools.print, tokens: cost.tools },
  ];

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
      segments.push({
        id: receipt.id,
        print: kind === "conversation" ? printsOf(past.map(({ sent }) => sent)) : print,
        tokens,
      });
    }
  }

  if (renderer.shape.conversation === "messages") segments.push(...split("conversation", past, foldedRuns));
  const context = blocks.find(({ place }) => place === "context");
  if (context)
    segments.push({ id: "context", print: digest(printsOf(context.members)), tokens: cost.context });
  return [...segments, ...split("turn", turn, foldedRuns - past.length)];
}

function split(id: string, runs: readonly SentRun[], at: number): Segment[] {
  const parts = at > 0 && at < runs.length ? [runs.slice(0, at), runs.slice(at)] : [runs];
  return parts.map((part) => ({
    id,
    print: part.reduce((all, { sent }) => all + sent.print, ""),
    tokens: part.reduce((sum, { cost }) => sum + cost, 0),
  }));
}

function printsOf(units: readonly { readonly print: string }[]): string {
  return units.reduce((all, { print }) => all + print, "");
}
