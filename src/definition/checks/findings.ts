import type { Issue } from "../../core/defect.js";
import { nearestNames } from "../../base/nearest.js";
import type { Warning } from "../../core/receipt.js";

const MOST_KEPT = 200;

/** The faults and likely mistakes of one definition, each once, up to more than anyone would read. */
export class Findings {
  readonly issues: Issue[] = [];
  readonly warnings: Warning[] = [];

  get full(): boolean {
    return this.issues.length >= MOST_KEPT;
  }

  refuse(path: string, message: string): void {
    keep(this.issues, { path, message });
  }

  /** Takes issues whose paths start at `path`. */
  refuseAll(path: string, issues: readonly Issue[]): void {
    for (const issue of issues) this.refuse(path + issue.path, issue.message);
  }

  warn(code: string, path: string, message: string): void {
    keep(this.warnings, { code, message, path });
  }

  /** A hint at the name that was likely meant. */
  nearest(name: string, known: Iterable<string>): string {
    const [best] = this.full ? [] : nearestNames(name, known);
    return best === undefined ? "" : ` Did you mean ${JSON.stringify(best)}?`;
  }
}

function keep<T extends Warning | Issue>(list: T[], found: T): void {
  if (list.length >= MOST_KEPT) return;
  if (!list.some(({ path, message }) => path === found.path && message === found.message)) list.push(found);
}
