import { GATEWAY_LAYOUTS, type GatewayTables } from "../gateway/tables.js";
import { SEARCH_LAYOUTS, type SearchTables } from "../search/tables.js";
import { USAGE_LAYOUTS, type UsageTables } from "../usage/tables.js";
import type { Layouts } from "./layout.js";

/**
 * The tables as the latest migration leaves them. Columns called `app`, `agent`, `session`, `subject`,
 * `label`, `model` and `entry` hold a name's key (see `nameKey`); `name` holds a name whole.
 */
export interface Tables extends GatewayTables, SearchTables, UsageTables {
  mullion_format: { version: number };
  apps: { app: string; name: string };
  versions: { app: string; version: string; code: string | null; created_at: number; json: string };
  labels: { app: string; label: string; name: string; version: string; updated_at: number };
  sessions: SessionRow;
  messages: MessageRow;
  replaced_messages: ReplacedRow;
  summaries: { session_id: string; revision: number; ended_at: number | null; json: string };
  subjects: {
    id: string;
    app: string;
    subject: string;
    revision: number;
    name: string | null;
    embedded: number;
  };
  entries: EntryRow;
  turns: TurnRow;
  steps: { turn_id: string; step: number; created_at: number; refs: string; record: string };
  finishes: { turn_id: string; finished_at: number; last_seq: number | null; edits: number; json: string };
  tags: { tag: string; app: string; created_at: number; turn_id: string };
  pieces: { shelf: string; ref: string; children: string | null; json: string | null; origin: string | null };
  claims: { app: string; key: string; body_hash: string; result_id: string; expires_at: number };
  calibrations: { app: string; model: string; name: string; json: string };
  keys: KeyRow;
  jobs: JobRow;
  unfinished_writes: { id: string; touched_at: number; locks: string; recovery: string };
}

/** The tables that hold data, and not the store's own bookkeeping. */
export type Table = Exclude<keyof Tables, "mullion_format" | "unfinished_writes">;

// A row may hold megabytes, all of which are overwritten as it goes.
const LARGE_ROWS = { rowsAtOnce: 4 };

export const LAYOUTS: Layouts<Pick<Tables, Table>> = {
  apps: { key: ["app"] },
  versions: { key: ["app", "version"] },
  labels: { key: ["app", "label"] },
  keys: { key: ["id"] },
  calibrations: { key: ["app", "model"] },
  subjects: { key: ["id"] },
  entries: { key: ["subject_id", "revision"], of: { subjects: "subject_id" }, ...LARGE_ROWS },
  sessions: { key: ["id"] },
  messages: { key: ["session_id", "seq"], of: { sessions: "session_id" }, deflated: "json", ...LARGE_ROWS },
  replaced_messages: {
    key: ["session_id", "edit", "seq"],
    of: { sessions: "session_id" },
    deflated: "json",
    ...LARGE_ROWS,
  },
  summaries: { key: ["session_id", "revision"], of: { sessions: "session_id" }, ...LARGE_ROWS },
  pieces: {
    key: ["shelf", "ref"],
    of: { turns: "shelf", sessions: "shelf" },
    deflated: "json",
    ...LARGE_ROWS,
  },
  turns: { key: ["id"], deflated: "record" },
  steps: { key: ["turn_id", "step"], of: { turns: "turn_id" }, deflated: "record" },
  finishes: { key: ["turn_id"], of: { turns: "turn_id" } },
  tags: { key: ["turn_id", "tag"], of: { turns: "turn_id" } },
  jobs: { key: ["session_id", "kind"], of: { sessions: "session_id" } },
  ...GATEWAY_LAYOUTS,
  ...SEARCH_LAYOUTS,
  ...USAGE_LAYOUTS,
  claims: { key: ["app", "key"] },
};

export const TABLES = Object.keys(LAYOUTS) as Table[];

export interface SessionRow {
  id: string;
  app: string;
  session: string;
  subject: string | null;
  length: number;
  /** The sum of its messages' tokens. */
  tokens: number;
  summary_revision: number;
  /** -1 where it is hidden: it is being removed, or an import of format 1 was left in it. */
  epoch: number;
  active_at: number;
  name: string;
  subject_name: string | null;
  edits: number;
  title: string | null;
  first_words: string | null;
}

export interface MessageRow {
  session_id: string;
  seq: number;
  tokens: number;
  content_tokens: number;
  /** The sum of `tokens` up to and including this message, so that a tail is found by one index lookup. */
  tokens_through: number;
  created_at: number | null;
  turn_id: string | null;
  json: string;
}

export interface ReplacedRow extends Omit<MessageRow, "tokens_through"> {
  /** The session's `edits` when the message last stood in it. */
  edit: number;
  replaced_at: number;
}

export interface EntryRow {
  subject_id: string;
  revision: number;
  kind: "memory" | "state";
  entry: string;
  updated_at: number;
  /** The subject's revision at which this value was replaced or deleted. */
  ended_revision: number | null;
  ended_at: number | null;
  name: string;
  json: string;
}

/** Never updated: steps and the finish are rows of their own, so the table's pages stay full. */
export interface TurnRow {
  id: string;
  app: string;
  agent: string | null;
  session: string | null;
  subject: string | null;
  /** Without a `session`: a shelf that it shares with turns of the same held history. */
  session_id: string | null;
  summary_revision: number | null;
  created_at: number;
  opened_at: number;
  /** 1 or 0. */
  aside: number;
  /** JSON: the version, parent and tags, and any name that is longer than its key. */
  details: string;
  refs: string;
  record: string;
}

export interface JobRow {
  session_id: string;
  kind: string;
  /** When it is due or, while a replica has it, when that replica's lease ends. */
  run_at: number;
  /** How often it has been asked for. */
  requests: number;
  /** How often it has been taken since it last succeeded. */
  attempts: number;
  json: string;
  failure: string | null;
}

export interface KeyRow {
  id: string;
  hash: string;
  app_name: string;
  role: string;
  name: string | null;
  created_at: number;
  revoked_at: number | null;
}

/** What it takes to find and lock a turn's shelf. */
export const TURN_KEYS = ["id", "app", "subject", "session", "session_id"] as const;
export type TurnKeys = Pick<TurnRow, (typeof TURN_KEYS)[number]>;
export type SessionKeys = Pick<SessionRow, "id" | "app" | "session">;
export type SubjectKeys = Pick<Tables["subjects"], "app" | "subject">;

/**
 * What puts the store right after a write that paused and never went on. An addition is undone, and a removal
 * is completed. These are stored, so every later release must carry out each of them.
 */
export type Recovery =
  | { readonly do: "discard-messages"; readonly sessionId: string }
  | { readonly do: "discard-pieces"; readonly turn: TurnKeys }
  | { readonly do: "remove-turns"; readonly turns: readonly TurnKeys[] }
  | { readonly do: "remove-session"; readonly session: SessionKeys }
  | ({ readonly do: "erase-subject" } & SubjectKeys);
