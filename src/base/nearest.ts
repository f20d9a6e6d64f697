import { distance } from "fastest-levenshtein";

const NAMES_OFFERED = 3;

/** The known names that most resemble `name`, best first. */
export function nearestNames(name: string, known: Iterable<string>): string[] {
  const wanted = name.slice(0, 256).toLowerCase();
  return byDistance(known, (other) => distance(wanted, other.toLowerCase())).slice(0, NAMES_OFFERED);
}

/** The known name that `name` is likely a spelling of, whatever its case, dashes and underscores. */
export function likelyMeant(name: string, known: Iterable<string>): string | undefined {
  const wanted = plain(name.slice(0, 64));
  const distanceTo = (other: string) => {
    const extended = wanted.length > 3 && (wanted.startsWith(other) || other.startsWith(wanted));
    return Math.min(distance(wanted, other), extended ? 2 : Infinity);
  };
  const farthest = Math.min(wanted.length - 1, Math.max(2, Math.floor(wanted.length / 3)));
  return byDistance(known, (other) => distanceTo(plain(other)), farthest)[0];
}

const plain = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

function byDistance(names: Iterable<string>, distanceTo: (name: string) => number, most = Infinity) {
  return Array.from(names, (name) => ({ name, far: distanceTo(name) }))
    .filter(({ far }) => far <= most)
    .sort((a, b) => a.far - b.far)
    .map(({ name }) => name);
}
