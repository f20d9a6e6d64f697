import { startTracing } from "../../base/tracing.js";
import { Embedder } from "../embeddings/embedder.js";
import { indexJob } from "../recall/index-old.js";
import type { Runtime } from "../runtime.js";
import { type RetentionOptions, startRetention } from "../sessions/retention.js";
import { summaryJob } from "../summaries/job.js";
import { TALLY_EVERY_MS, tallySome } from "../usage/tallies.js";
import { startJobs } from "./jobs.js";
import { type Background, repeat } from "./repeat.js";

/** Starts all that a process does between requests. Replicas may each do so. */
export function startBackground(runtime: Runtime, options: RetentionOptions): Background {
  const { onError } = options;
  const all = [
    startTracing(onError),
    startRetention(runtime, options),
    startJobs(runtime, summaryJob, onError),
    startJobs(runtime, indexJob, onError),
    new Embedder(runtime, onError).start(),
    repeat(() => tallySome(runtime), TALLY_EVERY_MS, onError),
  ];
  return { stop: async () => void (await Promise.all(all.map((each) => each.stop()))) };
}
