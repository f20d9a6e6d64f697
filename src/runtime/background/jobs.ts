import { setMaxListeners } from "node:events";
import { Defect } from "../../core/defect.js";
import type { TakenJob } from "../../store/store.js";
import type { Runtime } from "../runtime.js";
import { type Background, type OnError, repeat, rest } from "./repeat.js";

export interface JobKind {
  readonly kind: string;
  /** How many one process runs at a time. */
  readonly atOnce: number;
  /** May be run again after it has succeeded, should its process die just then. A defect's detail is shown to callers. */
  run(runtime: Runtime, job: TakenJob, signal: AbortSignal): Promise<void>;
}

const POLL_MS = 250;
/** The job of a replica that has died waits this long. */
const LEASE_MS = 9000;
const FIRST_RETRY_MS = 1000;
/** After these, which span eight minutes, a job is tried once each time that it is asked for. */
const ATTEMPTS = 10;

/** Runs the jobs of a kind as they fall due. Of all replicas, one takes each. */
export function startJobs(runtime: Runtime, kind: JobKind, onError: OnError): Background {
  const stopping = new AbortController();
  setMaxListeners(kind.atOnce, stopping.signal);
  const running = new Set<Promise<unknown>>();

  async function takeDue(): Promise<boolean> {
    const now = runtime.now();
    const taken = await runtime.store.jobs.take(kind.kind, kind.atOnce - running.size, now, now + LEASE_MS);
    for (const job of taken) {
      const run = runJob(runtime, kind, job, stopping.signal, onError)
        .catch(onError)
        .finally(() => running.delete(run));
      running.add(run);
    }
    if (running.size < kind.atOnce) return false;
    // More may be due. They are taken once these are done, if that is before the next poll.
    await Promise.race([Promise.all(running), rest(POLL_MS, stopping.signal)]);
    return true;
  }

  const polling = repeat(takeDue, POLL_MS, onError);
  return {
    async stop() {
      await polling.stop();
      stopping.abort();
      await Promise.all(running);
    },
  };
}

async function runJob(
  runtime: Runtime,
  kind: JobKind,
  taken: TakenJob,
  stopping: AbortSignal,
  onError: OnError,
) {
  const { jobs } = runtime.store;
  const over = new AbortController();
  const end = () => over.abort();
  stopping.addEventListener("abort", end);
  const lease = keepLease(runtime, taken, over, onError);
  const failure = await kind.run(runtime, taken, over.signal).then(
    () => undefined,
    (error: unknown) => ({ error, wasEnded: over.signal.aborted }),
  );
  stopping.removeEventListener("abort", end);
  end();
  const job = await lease;

  if (!failure) return jobs.complete(job);
  if (failure.wasEnded) return jobs.postpone(job, runtime.now());
  const { error } = failure;
  // A defect's detail may quote a model, which must stay out of the log.
  onError(error instanceof Defect ? new Defect(error.defect, `A ${job.kind} job failed.`) : error);
  const retryAt =
    job.attempts < ATTEMPTS ? runtime.now() + FIRST_RETRY_MS * 2 ** (job.attempts - 1) : undefined;
  return jobs.postpone(
    job,
    retryAt,
    error instanceof Defect ? error.detail : "The server's log has the cause.",
  );
}

/** Renews a lease until the job is over, and ends a job that another replica has taken or that is gone. */
async function keepLease(
  runtime: Runtime,
  taken: TakenJob,
  over: AbortController,
  onError: OnError,
): Promise<TakenJob> {
  for (let job = taken; ;) {
    await rest(LEASE_MS / 3, over.signal);
    if (over.signal.aborted) return job;
    const leaseEndsAt = runtime.now() + LEASE_MS;
    const isKept = await runtime.store.jobs.postpone(job, leaseEndsAt).catch(onError);
    if (isKept) job = { ...job, leaseEndsAt };
    else if (isKept === false) over.abort();
  }
}
