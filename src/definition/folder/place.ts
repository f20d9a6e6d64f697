import type { Findings } from "../../base/findings.js";

/** A spot in a folder. `file` is relative to the folder, with forward slashes; lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line?: number;
}

export interface Finding extends Place {
  /** A fault stops the folder from loading. A warning does not. */
  readonly severity: "fault" | "warning";
  readonly message: string;
  /** A JSON Pointer into the definition, where the compiler gave one. */
  readonly path?: string;
}

export function listOf({ warnings, faults }: Findings<Place>): Finding[] {
  return [
    ...warnings.map(({ at, message }): Finding => ({ severity: "warning", ...at, message })),
    ...faults.map(({ at, message }): Finding => ({ severity: "fault", ...at, message })),
  ];
}

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
