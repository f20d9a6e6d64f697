import type { Pausable } from "../../base/pace.js";
import { assemble } from "../../core/assemble.js";
import { Ledger, type Prices, type SectionSpend } from "../../core/ledger.js";
import type { Message } from "../../core/message.js";
import { measureMemory } from "../../core/memory.js";
import { measureRecall } from "../../core/recall.js";
import type { ListedSkills, Warning } from "../../core/receipt.js";
import { type Divisible, isPresent, measureSection, type Section } from "../../core/section.js";
import { inOrder, REQUIRED, rowOf } from "../../core/section-kinds.js";
import { measureSummary, type SummarySection } from "../../core/summary.js";
import { type OfferedTools, offerTools } from "../../core/tools.js";
import { priceInSlices } from "../../tokens/in-slices.js";
import { listSkills } from "../catalogue/list-skills.js";
import { type Frozen, isFrozen, type Sources, type TurnInputs } from "../inputs.js";
import type { Plan } from "../plan.js";
import type { Stage } from "./stage.js";

export interface PreparedSections {
  readonly sections: readonly (Section | Divisible)[];
  readonly summary?: SummarySection;
  /** What takes effect when the history's start next moves. */
  readonly waiting: { readonly summary?: SummarySection };
  /** What those that cannot give way cost. */
  readonly required: SectionSpend;
  readonly skills?: ListedSkills;
  readonly warnings: readonly Warning[];
}

export function* offeredTools({ plan, contents }: TurnInputs): Pausable<OfferedTools> {
  if (isFrozen(contents)) return contents.tools;
  return yield* offerTools(
    plan.version.definition,
    plan.agent,
    contents.scope,
    contents.request,
    contents.builtins,
  );
}

export function prepareSections(
  inputs: TurnInputs,
  prices: Prices,
  latest: readonly Message[],
): Pausable<PreparedSections> {
  const { contents } = inputs;
  return isFrozen(contents)
    ? keepFrozen(inputs, contents, prices)
    : assembleAnew(inputs, contents, prices, latest);
}

function* assembleAnew(
  { plan, brief = "", meaning, chosenBefore }: TurnInputs,
  sources: Sources,
  prices: Prices,
  past: readonly Message[],
): Pausable<PreparedSections> {
  const { version, agent, budget } = plan;
  const active = new Set([...(agent?.useSkills ?? []), ...(sources.request.useSkills ?? [])]);
  const skills = yield* listSkills(
    plan,
    { brief, meaning, past, active, held: chosenBefore?.skills },
    prices.count,
  );
  const { drafts, warnings } = yield* assemble({
    listedSkills: skills?.listed,
    definition: version.definition,
    agent,
    ...sources,
  });
  const sections: Section[] = [...(sources.ambient ?? [])];
  for (const draft of drafts) sections.push(yield* measureSection(draft, prices));
  const { summary, waitingSummary, recall } = sources;
  const required = sections.filter((section) => rowOf(section).priority === REQUIRED);
  return {
    sections: [
      ...sections,
      yield* measureMemory(sources.memory, budget.memoryTokens, prices),
      ...(recall ? [yield* measureRecall(recall, budget.recallTokens, prices)] : []),
    ],
    summary: yield* measureSummary(summary, budget.summaryTokens, prices),
    waiting: waitingSummary
      ? { summary: yield* measureSummary(waitingSummary, budget.summaryTokens, prices) }
      : {},
    required: yield* spendOf(required, plan, prices),
    skills,
    warnings,
  };
}

function* keepFrozen(
  { plan, previous }: TurnInputs,
  { sections, skills }: Frozen,
  prices: Prices,
): Pausable<PreparedSections> {
  const { format, model } = plan.target;
  const isPriced = previous && previous.target.format === format && previous.target.model === model;
  const required = isPriced ? previous.raw : yield* spendOf(sections, plan, prices);
  return { sections, waiting: {}, required, skills, warnings: [] };
}

/** The stage of a step whose sections compete for room again, as at an opening. Nothing, where none could give way. */
export function* thaw(stage: Stage): Pausable<Stage | undefined> {
  const { contents, plan } = stage.inputs;
  if (!isFrozen(contents)) return undefined;
  const required = contents.sections.filter((section) => rowOf(section).priority === REQUIRED);
  if (required.length === contents.sections.filter(isPresent).length) return undefined;

  const { limit, frame, prices } = stage.candidates;
  const { system, context } = yield* spendOf(required, plan, prices);
  // A transcript is made again from its exchanges, as many as there is room for.
  const sections = contents.sections.filter(({ kind }) => kind !== "conversation" && kind !== "summary");
  for (const { passage } of sections) yield* passage.measure(prices);
  const frozenSummary = contents.sections.find(({ kind }) => kind === "summary");
  const summary = frozenSummary && { ...frozenSummary, throughSeq: contents.history.summarised ?? 0 };
  const candidates = { ...stage.candidates, sections, summary, frozen: undefined };
  return { ...stage, candidates, room: limit - frame - system - context };
}

function* spendOf(sections: readonly Section[], { layout }: Plan, prices: Prices): Pausable<SectionSpend> {
  const lines = inOrder(sections.filter(isPresent)).map(({ kind, passage }) => ({ kind, text: passage }));
  for (const { text } of lines) yield* text.measure(prices);
  const ledger = new Ledger(lines, layout.name, prices);
  return yield* priceInSlices(prices.weigh, (weigh) => ledger.addUp(weigh));
}
