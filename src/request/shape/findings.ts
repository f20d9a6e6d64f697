import { Findings } from "../../base/findings.js";
import { pointer } from "../../core/defect.js";
import type { Limits } from "../../core/limits.js";

export type Path = readonly PropertyKey[];

/** What a value is held to besides its schema. */
export interface Rules extends Partial<Pick<Limits, "messages" | "listLength" | "nameLength">> {
  /** For a query: the fields of the same route's body, which an unknown key may have been meant for. */
  readonly bodyFields?: readonly string[];
}

export const MOST_ISSUES = 100;

/** A fault's code names the limit that was passed, and nothing is looked for after it. */
export class ShapeFindings extends Findings {
  #left = MOST_ISSUES;

  constructor(readonly rules: Rules = {}) {
    super();
  }

  override get full(): boolean {
    return this.#left === 0;
  }

  add(path: Path, message: string, limit?: string): void {
    if (this.full) return;
    this.fault(pointerTo(path), message, limit);
    this.#left = limit ? 0 : this.#left - 1;
  }
}

export const pointerTo = (path: Path): string => pointer(...path.map((key) => shorten(String(key))));

/** Keeps a defect small whatever the request held. */
export function shorten(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
