import { nearestNames } from "../base/nearest.js";
import { Defect } from "./defect.js";

/** `not-found`, naming what is missing and the nearest names. `path` points at the field that named it. */
export function notFound(what: string, name: string, known: Iterable<string> = [], path?: string): Defect {
  const nearest = nearestNames(name, known);
  const hint = nearest.length > 0 ? ` Nearest: ${nearest.map((n) => JSON.stringify(n)).join(", ")}.` : "";
  const message = `There is no ${what} ${JSON.stringify(name)}.${hint}`;
  return new Defect("not-found", message, { nearest, issues: path ? [{ path, message }] : undefined });
}
