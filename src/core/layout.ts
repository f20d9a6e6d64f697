import type { Shape } from "./settings.js";

/**
 * Where a section goes: into the `system` text, into the `context` after the history, into the brief, or,
 * with `format: messages`, into a system message of its own.
 */
export type Place = "system" | "context" | "brief" | "message";

export function placeOf(id: string, { layout, format }: Shape): Place {
  if (id === "user") return "brief";
  if (layout === "cache" && /^(render\.|doc\.|memory$|sys\.time$)/.test(id)) return "context";
  if (format === "messages" && /^(skills?\.|memory$)/.test(id)) return "message";
  return "system";
}

/** Sections that are sent as one string. */
export interface Block<T> {
  readonly place: Exclude<Place, "brief">;
  readonly members: readonly T[];
}

/** The system text first, then each system message of its own, then the context. */
export function blocksOf<T>(sections: readonly T[], idOf: (section: T) => string, shape: Shape): Block<T>[] {
  const system: T[] = [];
  const context: T[] = [];
  const blocks: Block<T>[] = [{ place: "system", members: system }];
  for (const section of sections) {
    const place = placeOf(idOf(section), shape);
    if (place === "system") system.push(section);
    else if (place === "context") context.push(section);
    else if (place === "message") blocks.push({ place, members: [section] });
  }
  return context.length > 0 ? [...blocks, { place: "context", members: context }] : blocks;
}
