import type { Agent, Definition, Scope } from "./definition.js";
import { type Deliverable, deliveryInstructions } from "./delivery.js";
import { type InstructionRequest, instructionsFor, takesArguments } from "./instructions.js";
import type { JsonObject } from "../base/json.js";
import type { Count } from "./message.js";
import { Passage } from "./passage.js";
import { type Document, fenceDocument } from "./quoting.js";
import type { Warning } from "./receipt.js";
import { isBlank, measureSection, type Rendered, type Section } from "./section.js";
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

/** A turn's sections before they compete for the window. */
export interface Draft<S = Section> {
  /** Rows 1 to 5. */
  readonly instructions: readonly S[];
  readonly state: readonly S[];
  readonly documents: readonly S[];
  readonly time: S;
  readonly delivery?: S;
  readonly user?: S;
  readonly warnings: readonly Warning[];
}

/** Renders a turn's sections. It runs the app's templates and functions, so it happens once. */
export function assemble({ definition, agent, scope, request, storedState, now }: Assembly): Draft<Rendered> {
  const ambient = (definition.ambient?.sections(scope) ?? [])
    .filter(({ text }) => !isBlank(text))
    .map((section) => ({ id: `sys.${section.id}`, passage: Passage.of(section.text), budget: section }));
  const state = renderState(definition, agent, scope, { given: request.state, stored: storedState });

  const warnings = [...state.warnings];
  if (request.args && !takesArguments(agent)) {
    const message = "The prompt has no $ARGUMENTS or ${1}, so args is not in the window.";
    warnings.push({ code: "args-unused", message });
  }
  return {
    instructions: [...instructionsFor(definition, agent, request), ...ambient],
    state: state.sections,
    documents: (request.documents ?? []).map((document, n) => ({
      id: `doc.${n}`,
      passage: fenceDocument(document, n),
    })),
    time: { id: "sys.time", passage: describeTime(now, request.timeZone) },
    delivery: request.deliverable && { id: "delivery", passage: deliveryInstructions(request.deliverable) },
    user: request.brief === undefined ? undefined : { id: "user", passage: Passage.of(request.brief) },
    warnings,
  };
}

export function measureDraft(draft: Draft<Rendered>, count: Count): Draft {
  const measure = (rendered: Rendered): Section => measureSection(rendered, count);
  return {
    instructions: draft.instructions.map(measure),
    state: draft.state.map(measure),
    documents: draft.documents.map(measure),
    time: measure(draft.time),
    delivery: draft.delivery && measure(draft.delivery),
    user: draft.user && measure(draft.user),
    warnings: draft.warnings,
  };
}

export interface Summary {
  readonly text: string;
  readonly throughSeq: number;
}

/** The `summary` section, and the last message that it stands in for. */
export interface SummaryDraft {
  readonly section: Section;
  readonly throughSeq: number;
}

export function measureSummary(
  summary: Summary | undefined,
  budgetTokens: number,
  count: Count,
): SummaryDraft | undefined {
  if (!summary || isBlank(summary.text)) return undefined;
  const passage = new Passage([{ text: "Summary of the earlier conversation:\n" }, { text: summary.text }]);
  const section = measureSection(
    { id: "summary", passage, budget: { budgetTokens, overflow: "cut" } },
    count,
  );
  return { section, throughSeq: summary.throughSeq };
}
