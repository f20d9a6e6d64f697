import { pointer, type Issue } from "../core/defect.js";
import { objectIn } from "./values.js";

/** Ambient sections whose ids are the service's own, or repeat. Paths start at the list. */
export function faultsOfSectionIds(sections: readonly unknown[]): Issue[] {
  const ids = sections.map((section) => objectIn(section).id);
  const reserved = ids.flatMap((id, at) => {
    const message = `The service supplies sys.${id === "time" ? id : "rules"} on every turn. Choose another id.`;
    return id === "time" || id === "rules" ? { path: pointer(at, "id"), message } : [];
  });
  return [...reserved, ...repeatsIn(ids, "/id")];
}

/** `field` is where each item of the list holds its name. */
export function repeatsIn(names: readonly unknown[], field = ""): Issue[] {
  const seen = new Set<string>();
  return names.flatMap((name, at) => {
    if (typeof name !== "string" || seen.size < seen.add(name).size) return [];
    return { path: pointer(at) + field, message: `${JSON.stringify(name)} is already in this list.` };
  });
}
