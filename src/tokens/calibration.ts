/** One call: what was counted for it, and what the provider billed. */
export interface Sample {
  readonly raw: number;
  readonly billed: number;
}

/** What reported usage has taught about one model in one app. */
export interface Calibration {
  /** What raw counts are multiplied by. */
  readonly factor: number;
  /** The latest, oldest first. */
  readonly samples: readonly Sample[];
}

export const UNCALIBRATED: Calibration = { factor: 1, samples: [] };

const FACTOR = { least: 0.7, most: 2.5 };
const PLAUSIBLE = { least: 0.4, most: 4 };
const SAMPLES = 9;

// Too low a factor overflows the window and too high a one only wastes some of it, so it is quick to rise
// and slow to fall. `slack` is the error that is let be: each change of factor can cost a cached prefix.
// A prompt of `proof` tokens can vouch for an error of 100%, and a shorter one for its share of that,
// since its error may be a fixed overhead that says nothing about long prompts.
const RISE = { slack: 0.02, step: 0.15, proof: 400 };
const FALL = { slack: 0.04, step: 0.08, proof: 2000, samples: 3 };

// Beyond this length, a prompt's framing no longer sways its ratio.
const FULL_WEIGHT = 4000;

export function isPlausible({ raw, billed }: Sample): boolean {
  return raw > 0 && billed >= raw * PLAUSIBLE.least && billed <= raw * PLAUSIBLE.most;
}

/** The calibration after a plausible sample: the same object where that teaches nothing new. */
export function learn(calibration: Calibration, sample: Sample): Calibration {
  const { factor, samples: before } = calibration;
  const samples = [...before, sample].slice(-SAMPLES);
  const agrees = (ratio: number): boolean =>
    ratio <= factor * (1 + RISE.slack) && ratio >= factor * (1 - FALL.slack);

  const settled = before.length === SAMPLES && [...before, sample].every((each) => agrees(ratioOf(each)));
  if (settled && before.some((each) => 2 * weightOf(each) >= weightOf(sample))) return calibration;

  const target = weightedMedian(samples);
  // Two samples that disagree prove nothing, so the latest must point the same way.
  const rises = target > factor && ratioOf(sample) > factor;
  const falls = target < factor && samples.length >= FALL.samples;
  if (agrees(target) || !(rises || falls)) return { factor, samples };
  const next = clamp(target, factor * (1 - FALL.step), factor * (1 + RISE.step));
  return { factor: Math.round(next * 100) / 100, samples };
}

function ratioOf({ raw, billed }: Sample): number {
  return clamp(clamp(billed / raw, 1 - raw / FALL.proof, 1 + raw / RISE.proof), FACTOR.least, FACTOR.most);
}

function weightOf({ raw }: Sample): number {
  return Math.min(raw, FULL_WEIGHT);
}

/** Where it falls between two samples, the higher. */
function weightedMedian(samples: readonly Sample[]): number {
  const total = samples.reduce((sum, sample) => sum + weightOf(sample), 0);
  let below = 0;
  for (const sample of [...samples].sort((a, b) => ratioOf(a) - ratioOf(b))) {
    below += weightOf(sample);
    if (2 * below > total) return ratioOf(sample);
  }
  return 1;
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
