export type Path = readonly PropertyKey[];

/** The limits that apply to the contract's own lists and names. */
export interface Bounds {
  readonly messages: number;
  readonly listLength: number;
  readonly nameLength: number;
}

export interface Fault {
  /** A JSON Pointer into the value. */
  readonly path: string;
  readonly message: string;
  /** The bound that was passed, where that is the fault. */
  readonly limit?: keyof Bounds;
}

export const MOST_ISSUES = 100;
const LONGEST_KEY_SHOWN = 300;

/** The faults found in one value, up to the number that anyone would read. */
export class Findings {
  readonly issues: Fault[] = [];
  /** Whether to stop looking. */
  full = false;

  constructor(readonly bounds?: Bounds) {}

  add(path: Path, message: string, limit?: keyof Bounds): void {
    if (this.full) return;
    this.issues.push({ path: pointerTo(path), message, ...(limit && { limit }) });
    this.full = limit !== undefined || this.issues.length >= MOST_ISSUES;
  }
}

export function pointerTo(path: Path): string {
  return path.map((key) => `/${shorten(String(key)).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** Keeps a defect small whatever the request held. */
export function shorten(text: string, length = LONGEST_KEY_SHOWN): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
