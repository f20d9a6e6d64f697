import { distance } from "fastest-levenshtein";
import { Defect } from "./defect.js";

const NAMES_OFFERED = 3;

/** The known names that most resemble `name`, best first. */
export function nearestNames(name: string, known: Iterable<string>): string[] {
  const wanted = name.slice(0, 256).toLowerCase();
  return Array.from(known, (candidate) => ({ candidate, far: distance(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.far - b.far)
    .slice(0, NAMES_OFFERED)
    .map(({ candidate }) => candidate);
}

/** `not-found`, naming what is missing and the nearest names. `path` points at the field that named it. */
export function notFound(what: string, name: string, known: Iterable<string> = [], path?: string): Defect {
  const nearest = nearestNames(name, known);
  const hint = nearest.length > 0 ? ` Nearest: ${nearest.map((n) => JSON.stringify(n)).join(", ")}.` : "";
  const message = `There is no ${what} ${JSON.stringify(name)}.${hint}`;
  return new Defect("not-found", message, { nearest, issues: path ? [{ path, message }] : undefined });
}
