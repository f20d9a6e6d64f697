import { under } from "./admit.js";
import { defectFrom, type Issue, pointer } from "./defect.js";
import type { Agent, Definition, Scope } from "./definition.js";
import type { JsonObject } from "../base/json.js";
import { notFound } from "./not-found.js";
import { Passage } from "./passage.js";
import type { Warning } from "./receipt.js";
import { isBlank, type Rendered } from "./section.js";

export interface StateValues {
  /** The request's, which win. */
  readonly given?: JsonObject;
  readonly stored: ReadonlyMap<string, unknown>;
}

/** Row 6: the agent's blocks that have a value or, with no agent, those that the request gives. */
export function renderState(
  definition: Definition,
  agent: Agent | undefined,
  scope: Scope,
  values: StateValues,
): { sections: Rendered[]; warnings: Warning[] } {
  const given = checkGiven(definition, values.given ?? {});
  const shown = new Set(agent ? agent.state : given.keys());
  const sections: Rendered[] = [];
  const warnings: Warning[] = [];

  for (const name of shown) {
    const block = definition.state.get(name);
    if (!block || !(given.has(name) || values.stored.has(name))) continue;
    const id = `render.${name}`;
    const checked = given.has(name) ? { value: given.get(name) } : block.check(values.stored.get(name));
    if ("issues" in checked) {
      // The schema has changed since the value was stored. Refusing would lock the subject out.
      sections.push({ id, passage: Passage.of(""), budget: block, withheld: "state-invalid" });
      const message = `The stored value of state block "${name}" no longer matches its schema. Store a new one.`;
      warnings.push({ code: "state-invalid", message });
      continue;
    }
    const text = block.render(checked.value, scope);
    if (!isBlank(text)) sections.push({ id, passage: Passage.of(text), budget: block });
  }

  for (const name of given.keys()) {
    if (shown.has(name)) continue;
    const message = `The agent does not list state block "${name}", so its value is not in the window.`;
    warnings.push({ code: "state-unused", message });
  }
  return { sections, warnings };
}

function checkGiven(definition: Definition, values: JsonObject): Map<string, unknown> {
  const given = new Map<string, unknown>();
  const issues: Issue[] = [];
  for (const [name, value] of Object.entries(values)) {
    if (value === null || value === undefined) continue;
    const block = definition.state.get(name);
    if (!block) throw notFound("state block", name, definition.state.keys(), pointer("state", name));
    const checked = block.check(value);
    if ("issues" in checked) issues.push(...under(pointer("state", name), checked.issues));
    else given.set(name, checked.value);
  }
  if (issues.length > 0)
    throw defectFrom("state-invalid", "A state value does not match its block's schema.", issues);
  return given;
}
