/** What one request may cost. Passing a limit is a defect that names it. */
export interface Limits {
  /** Of a request body, after decompression. */
  readonly bodyBytes: number;
  /** Of any JSON value. */
  readonly nestingDepth: number;
  /** Messages in one request. */
  readonly messages: number;
  /** Entries in any other list or map of the contract: documents, tools, tags, skills. */
  readonly listLength: number;
  /** Characters in the name of an app, agent, session, subject, tool, label or tag. */
  readonly nameLength: number;
  /** Memory entries of one subject. */
  readonly memoryEntries: number;
  /** Subschemas in one JSON Schema, counted with its references followed. */
  readonly schemaNodes: number;
  /** Time for one template, or one check against a schema. */
  readonly templateMs: number;
  /** Characters that one template may build. */
  readonly templateOutput: number;
}

export const DEFAULT_LIMITS: Limits = {
  bodyBytes: 32 * 1024 * 1024,
  nestingDepth: 128,
  messages: 200_000,
  listLength: 2_000,
  nameLength: 256,
  memoryEntries: 10_000,
  schemaNodes: 20_000,
  templateMs: 100,
  templateOutput: 4 * 1024 * 1024,
};

/** For what a process remembers of conversations, memory and tools between turns. */
export const DEFAULT_CACHE_BYTES = 56 * 1024 * 1024;
