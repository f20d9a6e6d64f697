import type { WriteName } from "../sql/writes.js";

/** What the main thread asks of the writer. Jobs are answered in the order in which they were sent. */
export type Job =
  | { readonly name: WriteName; readonly input: unknown }
  | { readonly name: "scrub"; readonly fd: number; readonly from: number }
  | { readonly name: "close" };

/** An error loses its class between threads, so an outage is marked as one. */
export type Answer = { readonly output: unknown } | { readonly error: string; readonly outage: boolean };
