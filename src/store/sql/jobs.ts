import { sql } from "kysely";
import type { FailedJob, JobRequest, JobStore, TakenJob } from "../contract/jobs.js";
import { remove, update } from "./by-columns.js";
import { rowsOf, type Database, type Transaction } from "./database.js";
import { lockSession } from "./locks.js";
import { statement, type Query } from "./statement.js";
import type { JobRow } from "./tables.js";

const NEVER = Number.MAX_SAFE_INTEGER;

export const selectFailures = statement<{ app: string; session: string | null }>()((db, p) =>
  db
    .selectFrom("sessions as s")
    .innerJoin("jobs", "jobs.session_id", "s.id")
    .select(["kind", "failure", "run_at"])
    .where("s.app", "=", p.app)
    .where("s.session", "=", p.session)
    .where("failure", "is not", null),
);

export function toFailedJobs(
  rows: readonly Pick<JobRow, "kind" | "failure" | "run_at">[],
): Record<string, FailedJob> {
  return Object.fromEntries(
    rows.map((row) => [row.kind, { failure: row.failure ?? "", isRetried: row.run_at !== NEVER }]),
  );
}

const selectDue = statement<{ kind: string; now: number; most: number }>()((db, p) =>
  db
    .selectFrom("jobs")
    .innerJoin("sessions", "sessions.id", "jobs.session_id")
    .leftJoin("apps", "apps.app", "sessions.app")
    .select(["kind", "json", "requests", "attempts", "session_id as sessionId", "run_at as leaseEndsAt"])
    .select((eb) => ["sessions.name as session", eb.fn.coalesce("apps.name", "sessions.app").as("app")])
    .where("kind", "=", p.kind)
    .where("run_at", "<=", p.now)
    .orderBy("run_at")
    .limit(p.most),
);

export function jobStore(database: Database): JobStore {
  return {
    request: (sessionId, job, now) => database.write(requestJob, { sessionId, job, now }),
    postpone: (job, runAt, failure) => database.write(postponeJob, { job, runAt, failure }),
    complete: (job) => database.write(completeJob, job),

    async take(kind, most, now, leaseEndsAt) {
      const due = await rowsOf(database, selectDue({ kind, now, most }));
      return due.length === 0 ? [] : database.write(takeJobs, { due, leaseEndsAt });
    },
  };
}

// A job that is running, or waiting to be tried again, keeps its time.
const upsertJob = statement<JobRequest & { sessionId: string; now: number }>()((db, p) =>
  db
    .insertInto("jobs")
    .values({ session_id: p.sessionId, kind: p.kind, json: p.json, run_at: p.now, requests: 1, attempts: 0 })
    .onConflict((conflict) =>
      conflict.columns(["session_id", "kind"]).doUpdateSet({
        json: p.json,
        requests: sql`jobs.requests + 1`,
        run_at: sql`case when jobs.run_at = ${sql.lit(NEVER)} then excluded.run_at else jobs.run_at end`,
      }),
    ),
);

/** The caller holds the session's lock. */
export function putJob(sessionId: string, { kind, json }: JobRequest, now: number): Query {
  return upsertJob({ sessionId, kind, json, now });
}

export async function requestJob(
  tx: Transaction,
  { sessionId, job, now }: { sessionId: string; job: JobRequest; now: number },
) {
  if (await lockSession(tx, sessionId)) await tx.end([putJob(sessionId, job, now)]);
}

/** Whoever takes a job moves its time, so that tells whether it is still as it was read. */
const asRead = (job: TakenJob) => ({ session_id: job.sessionId, kind: job.kind, run_at: job.leaseEndsAt });

export async function takeJobs(
  tx: Transaction,
  { due, leaseEndsAt }: { due: readonly TakenJob[]; leaseEndsAt: number },
): Promise<TakenJob[]> {
  tx.lock("exclusive", "jobs");
  const results = await tx.end(
    due.map((job) => update("jobs", asRead(job), { run_at: leaseEndsAt, attempts: job.attempts + 1 })),
  );
  return due.flatMap((job, index) =>
    results[index]?.changed ? [{ ...job, attempts: job.attempts + 1, leaseEndsAt }] : [],
  );
}

export async function postponeJob(
  tx: Transaction,
  { job, runAt = NEVER, failure }: { job: TakenJob; runAt?: number; failure?: string },
): Promise<boolean> {
  const [{ changed }] = await tx.end([
    update("jobs", asRead(job), { run_at: runAt, ...(failure && { failure }) }),
  ]);
  return changed > 0;
}

export async function completeJob(tx: Transaction, job: TakenJob): Promise<void> {
  await tx.end([
    remove("jobs", { ...asRead(job), requests: job.requests }),
    update("jobs", asRead(job), { run_at: 0, attempts: 0, failure: null }),
  ]);
}
