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

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** Collects all that is wrong with a folder, so that one run reports it all. */
export class Findings {
  readonly all: Finding[] = [];

  fault(place: Place, message: string): void {
    this.all.push({ severity: "fault", ...place, message });
  }

  warn(place: Place, message: string): void {
    this.all.push({ severity: "warning", ...place, message });
  }
}
