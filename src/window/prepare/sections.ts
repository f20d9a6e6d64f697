import type { Pausable } from "../../base/pace.js";
import { assemble } from "../../core/assemble.js";
import { Ledger, type Prices, type SectionSpend } from "../../core/ledger.js";
import { measureMemory } from "../../core/memory.js";
import type { Warning } from "../../core/receipt.js";
import { type Divisible, isPresent, measureSection, type Section } from "../../core/section.js";
import { inOrder, REQUIRED, rowOf } from "../../core/section-kinds.js";
import { measureSummary, type SummarySection } from "../../core/summary.js";
import { type OfferedTools, offerTools } from "../../core/tools.js";
import { priceInSlices } from "../../tokens/in-slices.js";
import { type Frozen, isFrozen, type Sources, type TurnInputs } from "../inputs.js";
import type { Plan } from "../plan.js";

export interface PreparedSections {
  readonly offered: readonly (Section | Divisible)[];
  readonly summary?: SummarySection;
  /** What takes effect when the history's start next moves. */
  readonly waiting: { readonly summary?: SummarySection };
  /** What those that cannot give way cost. */
  readonly required: SectionSpend;
  readonly warnings: readonly Warning[];
}

export function* offeredTools({ plan, contents }: TurnInputs): Pausable<OfferedTools> {
  if (isFrozen(contents)) return contents.tools;
  return yield* offerTools(plan.version.definition, plan.agent, contents.scope, contents.request);
}

export function prepareSections(inputs: TurnInputs, prices: Prices): Pausable<PreparedSections> {
  const { plan, contents } = inputs;
  return isFrozen(contents) ? keepFrozen(inputs, contents, prices) : assembleAnew(plan, contents, prices);
}

function* assembleAnew(plan: Plan, sources: Sources, prices: Prices): Pausable<PreparedSections> {
  const { version, agent, budget } = plan;
  const { drafts, warnings } = yield* assemble({ ...sources, definition: version.definition, agent });
  const sections: Section[] = [];
  for (const draft of drafts) sections.push(yield* measureSection(draft, prices));
  const { summary, waitingSummary } = sources;
  const required = sections.filter((section) => rowOf(section).priority === REQUIRED);
  return {
    offered: [...sections, yield* measureMemory(sources.memory, budget.memoryTokens, prices)],
    summary: yield* measureSummary(summary, budget.summaryTokens, prices),
    waiting: waitingSummary ? { summary: yield* measureSummary(waitingSummary, budget.summaryTokens, prices) } : {},
    required: yield* spendOf(required, plan, prices),
    warnings,
  };
}

function* keepFrozen({ plan, previous }: TurnInputs, { sections }: Frozen, prices: Prices): Pausable<PreparedSections> {
  const { format, model } = plan.target;
  const isPriced = previous && previous.target.format === format && previous.target.model === model;
  const required = isPriced ? previous.raw : yield* spendOf(sections, plan, prices);
  return { offered: sections, waiting: {}, required, warnings: [] };
}

function* spendOf(sections: readonly Section[], { layout }: Plan, prices: Prices): Pausable<SectionSpend> {
  const lines = inOrder(sections.filter(isPresent)).map(({ kind, passage }) => ({ kind, text: passage }));
  for (const { text } of lines) yield* text.measure(prices);
  const ledger = new Ledger(lines, layout.name, prices);
  return yield* priceInSlices(prices.weigh, (weigh) => ledger.addUp(weigh));
}
