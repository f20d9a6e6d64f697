import type { AttachmentChange, MessageChange } from "../../../schemas/diff.js";
import type { Pausable } from "../../base/pace.js";
import type { Said } from "./content.js";
import { align, diffWords, type Effort } from "./word-diff.js";

const keyOf = ({ role, text }: Said): string => `${role} ${text}`;

export function sameMessages(before: readonly Said[], after: readonly Said[]): boolean {
  return (
    before.length === after.length &&
    before.every(({ role, text }, at) => role === after[at]?.role && text === after[at].text)
  );
}

/** A stretch of messages that only one side has, and the stretch that stands in its place on the other. */
interface Gap {
  readonly removed: number[];
  readonly added: number[];
}

/** Messages that only one side has are set aside first: a window that slides then costs no search at all. */
function gapsBetween(before: readonly string[], after: readonly string[], effort: Effort): Gap[] {
  const placesOfShared = (keys: readonly string[], others: ReadonlySet<string>) =>
    [...keys.keys()].filter((at) => others.has(keys[at]!));
  const [old, now] = [placesOfShared(before, new Set(after)), placesOfShared(after, new Set(before))];
  const runs =
    align(
      old.map((at) => before[at]!),
      now.map((at) => after[at]!),
      effort,
    ) ?? [];
  const matches: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of runs) {
    if (added) right += count;
    else if (removed) left += count;
    else for (let n = 0; n < count; n++) matches.push([old[left++]!, now[right++]!]);
  }
  matches.push([before.length, after.length]);
  const between = (from: number, to: number) => Array.from({ length: to - from - 1 }, (_, n) => from + 1 + n);
  return matches.map(([oldEnd, newEnd], at) => {
    const [oldStart, newStart] = matches[at - 1] ?? [-1, -1];
    return { removed: between(oldStart, oldEnd), added: between(newStart, newEnd) };
  });
}

/** The messages that differ. One that stands in the place of another of its role is that one, changed. */
export function* compareMessages(
  part: MessageChange["part"],
  before: readonly Said[],
  after: readonly Said[],
  effort: Effort,
): Pausable<MessageChange[]> {
  const changes: MessageChange[] = [];
  function note(change: MessageChange["change"], at: number, old?: Said, now?: Said): void {
    const edits = diffWords(old?.text ?? "", now?.text ?? "", effort);
    changes.push({ part, change, role: (now ?? old)!.role, position: at + 1, edits });
  }
  for (const { removed, added } of gapsBetween(before.map(keyOf), after.map(keyOf), effort)) {
    let next = 0;
    for (const at of removed) {
      const [old, now] = [before[at]!, after[added[next] ?? -1]];
      if (old.role === now?.role)
        note(old.text === now.text ? "unchanged" : "changed", added[next++]!, old, now);
      else note("removed", at, old);
      yield;
    }
    for (const at of added.slice(next)) note("added", at, undefined, after[at]);
  }
  return changes.filter(({ change }) => change !== "unchanged");
}

export function compareAttachments(
  before: readonly string[],
  after: readonly string[],
  effort: Effort,
): AttachmentChange[] {
  return gapsBetween(before, after, effort).flatMap(({ removed, added }) => [
    ...removed.map((at) => ({ change: "removed" as const, description: before[at]! })),
    ...added.map((at) => ({ change: "added" as const, description: after[at]! })),
  ]);
}
