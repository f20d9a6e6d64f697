/** Work that a session needs in the background. It has one job of a kind, however often that is asked for. */
export interface JobRequest {
  readonly kind: string;
  /** The latest request's is kept. */
  readonly json: string;
}

/** A job that one replica has, until its lease ends. */
export interface TakenJob extends JobRequest {
  readonly sessionId: string;
  readonly app: string;
  readonly session: string;
  readonly requests: number;
  /** Since it last succeeded, this one included. */
  readonly attempts: number;
  readonly leaseEndsAt: number;
}

export interface FailedJob {
  readonly failure: string;
  /** False once it waits to be asked for again. */
  readonly isRetried: boolean;
}

/** Only `take` has any effect on a job that another replica has taken since. */
export interface JobStore {
  /** Does nothing where the session is gone. */
  request(sessionId: string, job: JobRequest, now: number): Promise<void>;
  /** Up to `most` jobs that are due, the longest due first. */
  take(kind: string, most: number, now: number, leaseEndsAt: number): Promise<readonly TakenJob[]>;
  /**
   * Lets no one take it before `runAt` or, without that, before it is asked for again. Answers whether it was
   * still this replica's.
   */
  postpone(job: TakenJob, runAt: number | undefined, failure?: string): Promise<boolean>;
  /** Removes it. One that was asked for again meanwhile is due at once. */
  complete(job: TakenJob): Promise<void>;
}
