import type { WriteName } from "../sql/writes.js";

/** What the main thread asks of the writer. */
export type Job =
  | { readonly name: WriteName; readonly input: unknown }
  | { readonly name: "recover" }
  | { readonly name: "scrub"; readonly fd: number; readonly from: number }
  | { readonly name: "close" };

/** The members of a write's input that can be long lists. */
export const LONG_LISTS = ["messages", "ownPieces"] as const;

/** Copying a long list to the thread would hold up the event loop, so it is sent ahead of its job, in parcels. */
export type Mail =
  | { readonly id: number; readonly job: Job; readonly sentAhead?: (typeof LONG_LISTS)[number] }
  | { readonly id: number; readonly forJob: number; readonly parcel: readonly unknown[] };

/** An error loses its class between threads, so an outage is marked as one. */
export type Answer = { readonly id: number } & (
  { readonly output: unknown } | { readonly error: string; readonly outage: boolean }
);
