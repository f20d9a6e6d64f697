import { type LayoutName, type OfKind, type Place, placeOf } from "./section-kinds.js";

/** Sections that are sent as one string. */
export interface Block<Member> {
  readonly place: Exclude<Place, "brief">;
  readonly members: readonly Member[];
}

/** The system text first, then each system message of its own, then the context. */
export function blocksOf<Member extends OfKind>(
  sections: readonly Member[],
  layout: LayoutName,
): Block<Member>[] {
  const system: Member[] = [];
  const context: Member[] = [];
  const blocks: Block<Member>[] = [{ place: "system", members: system }];
  for (const section of sections) {
    const place = placeOf(section, layout);
    if (place === "system") system.push(section);
    else if (place === "context") context.push(section);
    else if (place === "message") blocks.push({ place, members: [section] });
  }
  return context.length > 0 ? [...blocks, { place: "context", members: context }] : blocks;
}
