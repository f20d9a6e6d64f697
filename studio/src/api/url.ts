export type Query = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

/** A path whose values each stay one segment: path`/apps/${app}`. */
export function path(literals: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: literals }, ...values.map((value) => encodeURIComponent(value.toWellFormed())));
}

/** Empty values are left out. */
export function withQuery(url: string, query: Query): string {
  const params = new URLSearchParams();
  for (const [name, given] of Object.entries(query)) {
    for (const value of [given ?? []].flat()) if (value !== "") params.append(name, String(value));
  }
  return params.size === 0 ? url : `${url}${url.includes("?") ? "&" : "?"}${params}`;
}
