/** What the main thread asks of the write thread. */
export type Task =
  | { readonly do: "write"; readonly name: string; readonly input: unknown }
  | { readonly do: "scrub"; readonly fd: number; readonly from: number }
  | { readonly do: "migrate" | "recover" | "close" };

/** The members of a write's input that can be long lists. */
export const LONG_LISTS = ["messages", "ownPieces"] as const;

/** Copying a long list to the thread would hold up the event loop, so it is sent ahead of its task, in parts. */
export type ToThread =
  | { readonly id: number; readonly task: Task; readonly sentAhead?: (typeof LONG_LISTS)[number] }
  | { readonly id: number; readonly forTask: number; readonly part: readonly unknown[] };

/** An error loses its class between threads, so an outage is marked as one. */
export type FromThread = { readonly id: number } & (
  { readonly output: unknown } | { readonly error: string; readonly outage: boolean }
);
