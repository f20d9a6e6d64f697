/** One observation: its features that are not zero, as `[column, value]`, and what they should add up to. */
export interface Row {
  readonly features: readonly (readonly [column: number, value: number])[];
  readonly target: number;
  readonly weight: number;
}

const SWEEPS = 200;

/** Weighted least squares with no coefficient under zero, by coordinate descent. `ridge` pulls each towards zero. */
export function solve(rows: readonly Row[], ridge: readonly number[]): Float64Array {
  const size = ridge.length;
  const gram = ridge.map(() => new Float64Array(size));
  const slope = new Float64Array(size);
  for (const { features, target, weight } of rows) {
    for (const [i, x] of features) {
      slope[i]! += weight * x * target;
      const line = gram[i]!;
      for (const feature of features) line[feature[0]]! += weight * x * feature[1];
    }
  }
  const solution = new Float64Array(size);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [i, line] of gram.entries()) {
      const pull = ridge[i]!;
      const step = Math.max(-solution[i]!, (slope[i]! - pull * solution[i]!) / (line[i]! + pull));
      if (step === 0) continue;
      solution[i]! += step;
      for (let j = 0; j < size; j++) slope[j]! -= step * line[j]!;
    }
  }
  return solution;
}
