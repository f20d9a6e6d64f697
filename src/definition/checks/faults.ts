import type { Findings } from "../../base/findings.js";
import { nearestNames } from "../../base/nearest.js";
import type { Issue } from "../../core/defect.js";

/** Takes issues whose paths start at `path`. */
export function faultAll(findings: Findings, path: string, issues: readonly Issue[]): void {
  for (const issue of issues) findings.fault(path + issue.path, issue.message);
}

/** A hint at the name that was likely meant. The search is spared once no more faults are kept. */
export function hintAt({ full }: Findings, name: string, known: Iterable<string>): string {
  const [best] = full ? [] : nearestNames(name, known);
  return best === undefined ? "" : ` Did you mean ${JSON.stringify(best)}?`;
}
