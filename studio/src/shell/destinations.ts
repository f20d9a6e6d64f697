import type { View } from "./location.js";

interface Destination {
  readonly view: View;
  readonly title: string;
  /** Pressed after `g`. */
  readonly key: string;
  /** Views that are reached from it. */
  readonly below?: readonly string[];
}

export const DESTINATIONS: readonly Destination[] = [
  { view: "run", title: "Run", key: "r" },
  { view: "turns", title: "Turns", key: "t", below: ["turn", "edit", "compare"] },
  { view: "sessions", title: "Sessions", key: "s" },
  { view: "subjects", title: "Subjects", key: "u" },
  { view: "releases", title: "Releases", key: "v" },
];
