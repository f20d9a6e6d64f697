export interface Finding<Where> {
  readonly at: Where;
  readonly message: string;
  readonly code?: string;
}

/** All that is wrong with one input, each thing once, so that one answer lists it all. */
export class Findings<Where = string> {
  readonly faults: Finding<Where>[] = [];
  /** Likely mistakes, which do not refuse the input. */
  readonly warnings: Finding<Where>[] = [];
  private readonly seen = new Set<string>();

  /** `most` bounds each list: no one would read more. */
  constructor(private readonly most = Infinity) {}

  get full(): boolean {
    return this.faults.length >= this.most;
  }

  fault(at: Where, message: string, code?: string): void {
    this.keep(this.faults, { at, message, code });
  }

  warn(at: Where, message: string, code?: string): void {
    this.keep(this.warnings, { at, message, code });
  }

  private keep(list: Finding<Where>[], finding: Finding<Where>): void {
    const key = JSON.stringify(finding);
    if (list.length >= this.most || this.seen.has(key)) return;
    this.seen.add(key);
    list.push(finding);
  }
}
