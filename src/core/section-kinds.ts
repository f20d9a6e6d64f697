/**
 * Where a section goes: into the `system` text, into the `context` after the history, into a system `message`
 * of its own, or into the `brief`.
 */
export type Place = "system" | "context" | "message" | "brief";

export type LayoutName = "system" | "cache" | "messages";

export interface SectionKindRow {
  /** Who gets room first, from 1. A turn is refused where those that are `REQUIRED` do not fit. */
  readonly priority: number;
  /** Its own budget, unless the definition or the turn's `budget` gives another. */
  readonly budgetTokens?: number;
  /** By layout. Where none is named, it is part of the system text. */
  readonly place?: Readonly<Partial<Record<LayoutName, Place>>>;
}

export const REQUIRED = 0;

/** Every kind of section, by its id, in the order of a window. `*` stands for a name or a number. */
export const SECTION_KINDS = {
  prompt: { priority: REQUIRED },
  workspace: { priority: REQUIRED },
  "file.*": { priority: REQUIRED },
  "sys.rules": { priority: REQUIRED },
  "skill.*": { priority: REQUIRED, place: { messages: "message" } },
  "skills.catalog": { priority: REQUIRED, place: { messages: "message" } },
  "skills.extra": { priority: REQUIRED, place: { messages: "message" } },
  client: { priority: REQUIRED },
  "sys.*": { priority: REQUIRED, budgetTokens: 64 },
  "render.*": { priority: 1, budgetTokens: 128, place: { cache: "context" } },
  memory: { priority: 4, budgetTokens: 1024, place: { cache: "context", messages: "message" } },
  recall: { priority: 5, place: { cache: "context", messages: "message" } },
  "doc.*": { priority: 6, place: { cache: "context" } },
  "sys.time": { priority: REQUIRED, place: { cache: "context" } },
  summary: { priority: 2, budgetTokens: 1024 },
  // This priority is the latest exchange's. Older ones take the room that all the others leave.
  conversation: { priority: 3 },
  delivery: { priority: REQUIRED },
  user: { priority: REQUIRED, place: { system: "brief", cache: "brief", messages: "brief" } },
} as const satisfies Record<string, SectionKindRow>;

export type SectionKind = keyof typeof SECTION_KINDS;

export interface OfKind {
  readonly kind: SectionKind;
}

export function rowOf({ kind }: OfKind): SectionKindRow {
  return SECTION_KINDS[kind];
}

export function placeOf(section: OfKind, layout: LayoutName): Place {
  return rowOf(section).place?.[layout] ?? "system";
}

const ORDER = new Map(Object.keys(SECTION_KINDS).map((kind, index) => [kind, index]));

/** In the order of a window. Sections of one kind keep the order that they have. */
export function inOrder<Section extends OfKind>(sections: readonly Section[]): Section[] {
  return sections.toSorted((a, b) => (ORDER.get(a.kind) ?? 0) - (ORDER.get(b.kind) ?? 0));
}

export function idOf(kind: SectionKind, name: string | number = ""): string {
  return kind.endsWith("*") ? kind.slice(0, -1) + String(name) : kind;
}

/** For a recorded section, of which only the id is stored. */
export function kindOf(id: string): SectionKind {
  return (ORDER.has(id) ? id : `${id.slice(0, id.indexOf("."))}.*`) as SectionKind;
}
