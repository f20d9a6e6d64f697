import type { Layouts } from "../sql/layout.js";

/** A `scope` is what one search may cover: a subject's sessions, or one session that has no subject. */
export interface SearchTables {
  search_scopes: {
    scope: string;
    app: string;
    subject: string | null;
    /** Changes whenever a session of the scope is removed. While it holds, blocks are only ever added. */
    epoch: string;
    /** Grows with each addition, in the order of their commits. */
    revision: number;
    /** The model that has embedded all of it, or 0. */
    embedded: number;
  };
  vectors: {
    shelf: string;
    position: number;
    key: number;
    dimensions: number;
    /** With neither, it is of the app's own text. */
    session_id: string | null;
    subject_id: string | null;
    bytes: Uint8Array;
  };
  vector_leases: { shelf: string; until: number };
  vector_models: { app: string; model: number; dimensions: number };
  search_blocks: {
    session_id: string;
    edits: number;
    first_seq: number;
    /** These three are set only in an addition's last block, which makes those before it count. */
    scope: string | null;
    revision: number | null;
    from_seq: number | null;
    stored_at: number;
    json: string;
  };
}

export const SEARCH_LAYOUTS: Layouts<SearchTables> = {
  vectors: {
    key: ["shelf", "position"],
    of: { sessions: "session_id", subjects: "subject_id" },
    rowsAtOnce: 128,
  },
  vector_leases: { key: ["shelf"] },
  vector_models: { key: ["app", "model"] },
  search_scopes: { key: ["scope"], ofSubjectName: true },
  search_blocks: {
    key: ["session_id", "edits", "first_seq"],
    of: { sessions: "session_id" },
    deflated: "json",
    rowsAtOnce: 32,
  },
};
