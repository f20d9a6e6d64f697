/**
 * The tables as the latest migration leaves them. Columns called `app`, `agent`, `session`, `subject`,
 * `label`, `model` and `entry` hold a name's key (see `nameKey`); `name` holds a name whole.
 */
export interface Tables {
  mullion_format: { version: number };
  apps: { app: string; name: string };
  versions: { app: string; version: string; code: string | null; created_at: number; json: string };
  labels: { app: string; label: string; name: string; version: string; updated_at: number };
  sessions: SessionRow;
  messages: MessageRow;
  summaries: { session_id: string; revision: number; ended_at: number | null; json: string };
  subjects: { id: string; app: string; subject: string; revision: number };
  entries: EntryRow;
  turns: TurnRow;
  steps: { turn_id: string; step: number; created_at: number; refs: string; record: string };
  finishes: { turn_id: string; finished_at: number; last_seq: number | null; json: string };
  tags: { tag: string; app: string; created_at: number; turn_id: string };
  pieces: { shelf: string; ref: string; children: string | null; json: string | null };
  claims: { app: string; key: string; body_hash: string; result_id: string; expires_at: number };
  calibrations: { app: string; model: string; name: string; json: string };
  keys: KeyRow;
  unfinished_writes: { id: string; touched_at: number; locks: string; recovery: string };
}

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
}

export interface MessageRow {
  session_id: string;
  seq: number;
  tokens: number;
  content_tokens: number;
  /** The sum of `tokens` up to and including this message, so that a tail is found by one index lookup. */
  tokens_through: number;
  json: string;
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
  session_id: string | null;
  summary_revision: number | null;
  created_at: number;
  opened_at: number;
  /** JSON: the version, parent and tags, and any name that is longer than its key. */
  details: string;
  refs: string;
  record: string;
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
