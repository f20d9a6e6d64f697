import type { Agent, Definition, Scope } from "./definition.js";
import { type Deliverable, deliveryInstructions } from "./delivery.js";
import { type InstructionRequest, instructionsFor, takesArguments } from "./instructions.js";
import type { JsonObject } from "./json.js";
import type { Count } from "./message.js";
import { Passage } from "./passage.js";
import { type Document, fenceDocument } from "./quoting.js";
import type { Warning } from "./receipt.js";
import { cappedSection, isBlank, type Section, wholeSection } from "./section.js";
import { renderState } from "./state.js";
import { describeTime } from "./time.js";

export interface AssemblyRequest extends InstructionRequest {
  readonly brief?: string;
  readonly state?: JsonObject;
  readonly documents?: readonly Document[];
  readonly deliverable?: Deliverable;
  readonly timeZone?: string;
}

export interface Assembly {
  readonly definition: Definition;
  readonly agent?: Agent;
  readonly scope: Scope;
  readonly request: AssemblyRequest;
  readonly storedState: ReadonlyMap<string, unknown>;
  readonly now: number;
}

/** A turn's sections, each within its own budget, before they compete for the window. */
export interface Draft {
  /** Rows 1 to 5. */
  readonly instructions: readonly Section[];
  readonly state: readonly Section[];
  readonly documents: readonly Section[];
  readonly time: Section;
  readonly delivery?: Section;
  readonly user?: Section;
  readonly warnings: readonly Warning[];
}

export function assemble(
  { definition, agent, scope, request, storedState, now }: Assembly,
  count: Count,
): Draft {
  const whole = (id: string, passage: Passage): Section => wholeSection(id, passage, count);
  const ambient = (definition.ambient?.sections(scope) ?? [])
    .filter(({ text }) => !isBlank(text))
    .map((section) => cappedSection(`sys.${section.id}`, Passage.of(section.text), section, count));
  const state = renderState(definition, agent, scope, { given: request.state, stored: storedState }, count);

  const warnings = [...state.warnings];
  if (request.args && !takesArguments(agent)) {
    const message = "The prompt has no $ARGUMENTS or ${1}, so args is not in the window.";
    warnings.push({ code: "args-unused", message });
  }
  return {
    instructions: [
      ...instructionsFor(definition, agent, request).map((named) => whole(...named)),
      ...ambient,
    ],
    state: state.sections,
    documents: (request.documents ?? []).map((document, n) => whole(`doc.${n}`, fenceDocument(document, n))),
    time: whole("sys.time", Passage.of(describeTime(now, request.timeZone))),
    delivery: request.deliverable && whole("delivery", deliveryInstructions(request.deliverable)),
    user: request.brief === undefined ? undefined : whole("user", Passage.of(request.brief)),
    warnings,
  };
}

/** The `summary` section, and the last message that it stands in for. */
export interface SummaryDraft {
  readonly section: Section;
  readonly throughSeq: number;
}

export function assembleSummary(
  summary: { readonly text: string; readonly throughSeq: number } | undefined,
  budgetTokens: number,
  count: Count,
): SummaryDraft | undefined {
  if (!summary || isBlank(summary.text)) return undefined;
  const passage = new Passage([{ text: "Summary of the earlier conversation:\n" }, { text: summary.text }]);
  const section = cappedSection("summary", passage, { budgetTokens, overflow: "cut" }, count);
  return { section, throughSeq: summary.throughSeq };
}
