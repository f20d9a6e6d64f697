/** The keyword under which a JSON Schema carries the marker of the zod schema that it was made from. */
export const CODE_KEYWORD = "x-code";

// Liquid has no such tag, so no template can be mistaken for a marker.
const MARKER = /^\{% code [0-9a-f]{16} %\}$/;

/** What stands for a function or a zod schema in a definition's data. */
export function markerOf(hash: string): string {
  return `{% code ${hash.slice(0, 16)} %}`;
}

export function isMarker(value: unknown): value is `{% code ${string} %}` {
  return typeof value === "string" && MARKER.test(value);
}
