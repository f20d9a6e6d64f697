import { pointer, type Issue } from "../core/defect.js";
import { objectIn } from "./values.js";

/** Ambient sections whose ids are the service's own, or repeat. Paths start at the list. */
export function faultsOfSectionIds(sections: readonly unknown[]): Issue[] {
  const ids = sections.map((section) => objectIn(section).id);
  const reserved = ids.flatMap((id, at) => {
    if (id !== "time" && id !== "rules") return [];
    return [
      {
        path: pointer(at, "id"),
        message: `The service supplies sys.${id} on every turn. Choose another id.`,
      },
    ];
  });
  return [...reserved, ...repeatsIn(ids, (at) => pointer(at, "id"))];
}

export function repeatsIn(names: readonly unknown[], pathOf: (at: number) => string): Issue[] {
  const seen = new Set<string>();
  return names.flatMap((name, at) => {
    if (typeof name !== "string") return [];
    const repeated = seen.has(name);
    seen.add(name);
    return repeated
      ? [{ path: pathOf(at), message: `${JSON.stringify(name)} is already in this list.` }]
      : [];
  });
}
