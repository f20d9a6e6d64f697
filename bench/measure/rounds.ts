import { type Sample, summarise, type Summary } from "./sample.js";

export interface Contender {
  readonly name: string;
  /** Round 0 warms up and is not counted. Answers nothing where it sits a round out. */
  run(round: number): Promise<Sample | undefined>;
}

/** The warm-up is longer than a round, as Node is slow to compile the hot paths. */
export const msFor = (round: number, ms: number): number => (round === 0 ? 6 * ms : ms);

export type Measured<C extends Contender = Contender> = C & Summary;

/**
 * Gives each contender a go in every round, starting with a different one each time, so that a change in
 * the machine's speed falls on all alike. Answers in the order given.
 */
export async function interleave<const Contenders extends readonly Contender[]>(
  rounds: number,
  contenders: Contenders,
): Promise<{ -readonly [I in keyof Contenders]: Contenders[I] & Summary }> {
  const entries = contenders.map((contender) => ({ contender, samples: [] as Sample[] }));
  for (let round = 0; round <= rounds; round++) {
    const first = round % entries.length;
    for (const { contender, samples } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const sample = await contender.run(round);
      if (sample && round > 0) samples.push(sample);
    }
  }
  return entries.map(({ contender, samples }) => ({ ...contender, ...summarise(samples) })) as never;
}
