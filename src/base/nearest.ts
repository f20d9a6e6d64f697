import { distance } from "fastest-levenshtein";

const NAMES_OFFERED = 3;

/** The known names that most resemble `name`, best first. */
export function nearestNames(name: string, known: Iterable<string>): string[] {
  const wanted = name.slice(0, 256).toLowerCase();
  return Array.from(known, (candidate) => ({ candidate, far: distance(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.far - b.far)
    .slice(0, NAMES_OFFERED)
    .map(({ candidate }) => candidate);
}
