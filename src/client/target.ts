import { Defect } from "../core/defect.js";

export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

/** A path in which each name stays one segment, whatever it holds: path`/apps/${app}`. */
export function path(fixed: TemplateStringsArray, ...names: readonly string[]): string {
  return String.raw(fixed, ...names.map(encodeSegment));
}

function encodeSegment(name: string): string {
  // An empty segment, or the word "undefined", would address something else.
  if (typeof name !== "string" || name === "") {
    throw new Defect(
      "request-invalid",
      `A name or id must be text that is not empty. Got ${JSON.stringify(name)}.`,
    );
  }
  return name === "." || name === ".." ? name.replaceAll(".", "%2E") : encode(name);
}

export function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, values]) =>
    [values ?? []].flat().map((value) => `${encode(key)}=${encode(String(value))}`),
  );
  return pairs.length === 0 ? "" : `?${pairs.join("&")}`;
}

function encode(text: string): string {
  if (text.isWellFormed()) return encodeURIComponent(text);
  throw new Defect(
    "request-invalid",
    `${JSON.stringify(text)} holds half a character, which no URL can carry.`,
  );
}
