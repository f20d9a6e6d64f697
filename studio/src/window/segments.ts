import type { SectionReceipt } from "../../../schemas/receipt.js";
import type { Turn } from "../../../schemas/turn.js";
import { type Kind, kindOf } from "./kind.js";
import { hasContext, placeSections } from "./shown-window.js";

export interface Segment {
  readonly id: string;
  readonly kind: Kind;
  readonly tokens: number;
}

/** Shares a part of the prompt, framing and all, among its sections, so that the whole adds up to `inputTokens`. */
function spread(id: string, tokens: number, sections: readonly SectionReceipt[]): Segment[] {
  const total = sections.reduce((sum, section) => sum + section.usedTokens, 0);
  if (total === 0) return [{ id, kind: "tools", tokens }];
  return sections.map((section) => ({
    id: section.id,
    kind: kindOf(section.id),
    tokens: (tokens * section.usedTokens) / total,
  }));
}

/** How a window is spent, in the prompt's order. */
export function segmentsOf(window: Turn): Segment[] {
  const { spend, sections } = window.receipt;
  const placed = placeSections(sections, hasContext(window));
  const segments: Segment[] = [
    { id: "tools", kind: "tools", tokens: spend.tools },
    ...spread("system", spend.system, placed.system),
    { id: "history", kind: "conversation", tokens: spend.history },
    ...spread("context", spend.context, placed.context),
    { id: "user", kind: "turn", tokens: spend.turn },
  ];
  return segments.filter((segment) => segment.tokens > 0);
}
