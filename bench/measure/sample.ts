/** What one contender did in one round. */
export interface Sample {
  /** Of each job, in milliseconds. */
  readonly latencies: readonly number[];
  readonly ms: number;
  /** Of the process that did the work, on all its threads. */
  readonly cpuMs: number;
  readonly clientCpuMs: number;
  readonly bytes: number;
}

export interface Summary {
  readonly jobs: number;
  /** These three are medians across the rounds. */
  readonly perSecond: number;
  readonly p50: number;
  readonly p99: number;
  /** These three are per job, over all rounds. */
  readonly cpuMs: number;
  readonly clientCpuMs: number;
  readonly bytes: number;
}

/** The nearest-rank quantile: always a value that was measured. */
function rank(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export const median = (values: readonly number[]): number => rank(values, 0.5);

const JOBS_FOR_A_P99 = 100;

export function summarise(rounds: readonly Sample[]): Summary {
  const all = rounds.flatMap(({ latencies }) => latencies);
  const across = (of: (round: Sample) => number) => median(rounds.map(of));
  const perJob = (of: (round: Sample) => number) =>
    rounds.reduce((sum, round) => sum + of(round), 0) / all.length;
  // A short round has no 99th percentile of its own.
  const pooled = rounds.some(({ latencies }) => latencies.length < JOBS_FOR_A_P99);
  return {
    jobs: all.length,
    perSecond: across(({ latencies, ms }) => (latencies.length * 1000) / ms),
    p50: across(({ latencies }) => median(latencies)),
    p99: pooled ? rank(all, 0.99) : across(({ latencies }) => rank(latencies, 0.99)),
    cpuMs: perJob(({ cpuMs }) => cpuMs),
    clientCpuMs: perJob(({ clientCpuMs }) => clientCpuMs),
    bytes: perJob(({ bytes }) => bytes),
  };
}
