import { stringifyExact } from "../../base/json.js";
import type { Scope } from "../../core/definition.js";
import type { Plan } from "../../window/plan.js";
import type { RenderedSection } from "../../window/render/section.js";
import type { Caches, Owner } from "../caches.js";

/** A session's turns mostly have one scope, so its ambient sections are rendered, counted and serialised once. */
export interface LastAmbient {
  /** Absent where the last turn had another scope, version or tokenizer. */
  readonly sections?: readonly RenderedSection[];
  keep(all: readonly RenderedSection[]): void;
}

export function lastAmbient(
  caches: Caches,
  owner: Owner,
  { version, model }: Plan,
  scope: Scope,
): LastAmbient | undefined {
  if (owner.session === undefined || !version.definition.ambient?.isPure) return undefined;
  const cache = caches.of<{ key: string; sections: readonly RenderedSection[] }>("ambient", owner);
  const key = `${version.version} ${model.tokenizer} ${stringifyExact(scope)}`;
  const last = cache.get("");
  if (last?.key === key) return { sections: last.sections, keep() {} };
  return {
    keep(all) {
      const sections = all.filter(({ kind }) => kind === "sys.*");
      const bytes = sections.reduce(
        (sum, { passage }) => sum + 1000 + 6 * passage.text.length,
        2 * key.length,
      );
      cache.set("", { key, sections }, bytes);
    },
  };
}
