/** Finds the declared names that an entry of `offerTools` or `offerSkills` stands for. `*` is any text. */
export function matcherOf(declared: ReadonlySet<string>): (entry: string) => readonly string[] {
  const found = new Map<string, string[]>();
  return (entry) => {
    if (declared.has(entry)) return [entry];
    let names = found.get(entry);
    if (!names) {
      const parts = entry.split("*");
      names = parts.length > 1 ? [...declared].filter((name) => holdsInOrder(name, parts)) : [];
      found.set(entry, names);
    }
    return names;
  };
}

// A regular expression would backtrack over a pattern with many stars.
function holdsInOrder(name: string, [first = "", ...rest]: readonly string[]): boolean {
  const last = rest.pop() ?? "";
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let from = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, from);
    if (at === -1) return false;
    from = at + part.length;
  }
  return from <= name.length - last.length;
}
