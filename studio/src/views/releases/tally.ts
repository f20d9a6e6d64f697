import type { ReplayItem } from "../../../../schemas/replay.js";
import { type Kind, kindOf } from "../../window/kind.js";

export interface PartTally {
  readonly id: string;
  readonly kind: Kind;
  readonly turns: number;
  readonly newlyCut: number;
  /** The least and the most that it moved by. Absent where the report has no count for it. */
  readonly range?: readonly [number, number];
}

function partsOf({ sections, tools, history, settings, newlyCut }: ReplayItem) {
  const part = (id: string, kind: Kind, delta?: number) => ({ id, kind, delta, cut: newlyCut.includes(id) });
  return [
    ...sections.map(({ id, tokenDelta }) => part(id, kindOf(id), tokenDelta)),
    ...tools.map(({ name }) => part(`tool ${name}`, "tools")),
    ...settings.map(({ name }) => part(name, "tools")),
    // Where the past is in the system text, the `conversation` section has told of it.
    ...(history && !sections.some(({ id }) => id === "conversation")
      ? [part("conversation", "conversation", history.tokenDelta)]
      : []),
  ];
}

/** Each part of the window that differs in some turn, the most widespread first. */
export function tallyParts(items: readonly ReplayItem[]): PartTally[] {
  const tallies = [...Map.groupBy(items.flatMap(partsOf), ({ id }) => id)].map(([id, parts]): PartTally => {
    const deltas = parts.flatMap(({ delta }) => delta ?? []);
    return {
      id,
      kind: parts[0]!.kind,
      turns: parts.length,
      newlyCut: parts.filter(({ cut }) => cut).length,
      range: deltas.length > 0 ? [Math.min(...deltas), Math.max(...deltas)] : undefined,
    };
  });
  return tallies.sort((a, b) => b.turns - a.turns);
}

const gravity = (item: ReplayItem): number =>
  item.outcome === "refused" ? 2 : Math.sign(item.newlyCut.length);

/** The turns that differ: refusals, then new cuts, then the most growth. */
export function worstFirst(items: readonly ReplayItem[]): ReplayItem[] {
  return items
    .filter(({ outcome }) => outcome !== "unchanged")
    .sort((a, b) => gravity(b) - gravity(a) || (b.tokenDelta ?? 0) - (a.tokenDelta ?? 0));
}
