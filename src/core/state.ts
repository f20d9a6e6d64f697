import type { Pausable } from "../base/pace.js";
import { under } from "./admit.js";
import { defectFrom, type Issue, pointer } from "./defect.js";
import type { Agent, Definition, Scope } from "./definition.js";
import type { JsonObject } from "../base/json.js";
import { notFound } from "./not-found.js";
import { Passage } from "./passage.js";
import type { Warning } from "./receipt.js";
import { draft, type Draft, isBlank } from "./section.js";

export interface StateValues {
  /** The request's, which win. */
  readonly given?: JsonObject;
  readonly stored: ReadonlyMap<string, unknown>;
}

/** The agent's blocks that have a value or, with no agent, those that the request gives. */
export function* renderState(
  definition: Definition,
  agent: Agent | undefined,
  scope: Scope,
  values: StateValues,
): Pausable<{ drafts: Draft[]; warnings: Warning[] }> {
  const given = yield* checkGiven(definition, values.given ?? {});
  const shown = new Set(agent ? agent.state : given.keys());
  const drafts: Draft[] = [];
  const warnings: Warning[] = [];

  for (const name of shown) {
    const block = definition.state.get(name);
    if (!block || !(given.has(name) || values.stored.has(name))) continue;
    yield;
    const saying = (text: string): Draft => ({ budget: block, ...draft("render.*", Passage.of(text), name) });
    const checked = given.has(name) ? { value: given.get(name) } : block.check(values.stored.get(name));
    if ("issues" in checked) {
      // The schema has changed since the value was stored. Refusing would lock the subject out.
      drafts.push({ ...saying(""), withheld: "state-invalid" });
      const message = `The stored value of state block "${name}" no longer matches its schema. Store a new one.`;
      warnings.push({ code: "state-invalid", message });
      continue;
    }
    const text = block.render(checked.value, scope);
    if (!isBlank(text)) drafts.push(saying(text));
  }

  for (const name of given.keys()) {
    if (shown.has(name)) continue;
    const message = `The agent does not list state block "${name}", so its value is not in the window.`;
    warnings.push({ code: "state-unused", message });
  }
  return { drafts, warnings };
}

function* checkGiven(definition: Definition, values: JsonObject): Pausable<Map<string, unknown>> {
  const given = new Map<string, unknown>();
  const issues: Issue[] = [];
  for (const [name, value] of Object.entries(values)) {
    if (value === null || value === undefined) continue;
    const block = definition.state.get(name);
    if (!block) throw notFound("state block", name, definition.state.keys(), pointer("state", name));
    const checked = block.check(value);
    if ("issues" in checked) issues.push(...under(pointer("state", name), checked.issues));
    else given.set(name, checked.value);
    yield;
  }
  if (issues.length > 0)
    throw defectFrom("state-invalid", "A state value does not match its block's schema.", issues);
  return given;
}
