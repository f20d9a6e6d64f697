import { type Contender, interleave } from "../measure/rounds.js";
import { atMost, type Findings } from "../report/findings.js";

/** The same work on little data and on much. */
export interface Pair {
  readonly small: Contender;
  readonly large: Contender;
  /** Shown without a target, as it has too few samples to be held to one. */
  readonly fewSamples?: boolean;
}

const MOST_GROWTH = 1.2;

/** Compares the median times of each pair. */
export async function compareScales(
  rounds: number,
  subject: string,
  title: string,
  pairs: readonly Pair[],
): Promise<Findings> {
  const findings: Findings = { tables: [], targets: [] };
  const rows = [];
  for (const pair of pairs) {
    // The target is narrow, so it gets more rounds.
    const [small, large] = await interleave(pair.fewSamples ? rounds : 2 * rounds - 1, [
      pair.small,
      pair.large,
    ]);
    const ratio = large.p50 / small.p50;
    rows.push({
      name: small.name,
      "small p50 ms": small.p50,
      "large p50 ms": large.p50,
      ratio,
      "small p99 ms": small.p99,
      "large p99 ms": large.p99,
      "small CPU ms": small.cpuMs,
      "large CPU ms": large.cpuMs,
    });
    if (!pair.fewSamples) findings.targets.push(atMost(MOST_GROWTH, `${subject}: ${small.name}`, ratio));
  }
  findings.tables.push({ title, rows });
  return findings;
}
