import type { JsonObject } from "../base/json.js";
import type { Pausable } from "../base/pace.js";
import type { Agent, Definition, Scope } from "./definition.js";
import { type Deliverable, deliveryInstructions } from "./delivery.js";
import { type InstructionRequest, instructionsFor, takesArguments } from "./instructions.js";
import { Passage } from "./passage.js";
import { type Document, fenceDocument } from "./quoting.js";
import type { Warning } from "./receipt.js";
import { draft, type Draft, isBlank, type Section } from "./section.js";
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
  /** The ambient's sections, where an earlier turn has made them. They are then left out. */
  readonly ambient?: readonly Section[];
  /** The offered skills to list, where not all of them fit. */
  readonly listedSkills?: readonly string[];
}

/** Renders the sections that come from the definition and the request. It runs the app's templates and functions. */
export function* assemble(assembly: Assembly): Pausable<{ drafts: Draft[]; warnings: Warning[] }> {
  const { definition, agent, scope, request, storedState, now } = assembly;
  const { args, documents = [], deliverable, brief } = request;
  const ambient: Draft[] = [];
  for (const section of assembly.ambient ? [] : (definition.ambient?.sections(scope) ?? [])) {
    const { id, text } = section;
    if (!isBlank(text)) ambient.push({ budget: section, ...draft("sys.*", Passage.of(text), id) });
    yield;
  }
  const state = yield* renderState(definition, agent, scope, { given: request.state, stored: storedState });
  const { warnings } = state;
  if (args && !takesArguments(agent)) {
    const message = "The prompt has no $ARGUMENTS or ${1}, so args is not in the window.";
    warnings.push({ code: "args-unused", message });
  }

  const drafts = [
    ...instructionsFor(definition, agent, request, assembly.listedSkills),
    ...ambient,
    ...state.drafts,
  ];
  documents.forEach((document, n) => drafts.push(draft("doc.*", fenceDocument(document, n), n)));
  drafts.push(draft("sys.time", describeTime(now, request.timeZone)));
  if (deliverable) drafts.push(draft("delivery", deliveryInstructions(deliverable)));
  if (brief !== undefined) drafts.push(draft("user", Passage.of(brief)));
  return { drafts, warnings };
}
