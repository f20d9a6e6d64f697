import type { Caller } from "../../../schemas/keys.js";
import type { View } from "./location.js";

interface Destination {
  readonly view: View;
  readonly title: string;
  /** Pressed after `g`. */
  readonly key: string;
  /** Views that are reached from it. */
  readonly below?: readonly string[];
}

const DESTINATIONS: readonly Destination[] = [
  { view: "overview", title: "Overview", key: "o" },
  { view: "run", title: "Run", key: "r" },
  { view: "turns", title: "Turns", key: "t", below: ["turn", "edit", "compare"] },
  { view: "sessions", title: "Sessions", key: "s" },
  { view: "subjects", title: "Subjects", key: "u" },
  { view: "releases", title: "Releases", key: "v" },
];

export const destinationsFor = ({ role }: Caller): readonly Destination[] =>
  DESTINATIONS.filter(({ view }) => role === "admin" || view !== "run");
