import { sql } from "kysely";
import type { StoredTurn, StoredWindow, TurnHead, TurnWrite } from "../contract/turns.js";
import { joinRefs, splitRefs, withoutNulls } from "./rows.js";
import type { Builder } from "./statement.js";
import type { Tables, TurnRow } from "./tables.js";
import { nameKey, optionalKey } from "./text.js";

type Details = Pick<TurnHead, "version"> & Partial<TurnHead>;

export function toTurnRow({ head, window, summaryRevision }: TurnWrite): TurnRow {
  const app = nameKey(head.app);
  const agent = optionalKey(head.agent);
  const session = optionalKey(head.session);
  const subject = optionalKey(head.subject);
  const details: Details = {
    version: head.version,
    parent: head.parent,
    tags: head.tags,
    app: head.app === app ? undefined : head.app,
    agent: head.agent === agent ? undefined : head.agent,
    session: head.session === session ? undefined : head.session,
    subject: head.subject === subject ? undefined : head.subject,
  };
  return {
    id: head.id,
    app,
    agent,
    session,
    subject,
    session_id: head.sessionId ?? head.shelfId ?? null,
    summary_revision: summaryRevision ?? null,
    created_at: head.createdAt,
    opened_at: window.createdAt,
    aside: head.aside ? 1 : 0,
    details: JSON.stringify(details),
    refs: joinRefs(window.refs),
    record: window.record,
  };
}

/** Turns, with what `toTurn` needs of their steps and their finish. */
export function turnsWithProgress(db: Builder) {
  return db
    .selectFrom("turns")
    .leftJoin("finishes", "finishes.turn_id", "turns.id")
    .selectAll("turns")
    .select(["finishes.finished_at", "finishes.json as finish", "finishes.last_seq", "finishes.edits"])
    .select(latestStepOf(db).as("latest_step"));
}

/** For a query on `turns`. Null for a turn with no steps. */
export function latestStepOf(db: Builder) {
  return db
    .selectFrom("steps as later")
    .select(sql<number | null>`max(later.step)`.as("step"))
    .where("later.turn_id", "=", sql.ref<string>("turns.id"));
}

interface Progress {
  finished_at: number | null;
  finish: string | null;
  last_seq: number | null;
  edits: number | null;
  latest_step: number | null;
}

export function toTurn(row: TurnRow & Progress): StoredTurn {
  const { id, app, agent, session, subject, session_id: shelf, finished_at: at, finish: json } = row;
  const turn: { -readonly [Key in keyof StoredTurn]: StoredTurn[Key] } = {
    id,
    app,
    version: "",
    createdAt: row.created_at,
    opening: toWindow({ step: 0, created_at: row.opened_at, refs: row.refs, record: row.record }),
    latestStep: row.latest_step ?? 0,
  };
  if (agent !== null) turn.agent = agent;
  if (session !== null) turn.session = session;
  if (subject !== null) turn.subject = subject;
  if (shelf !== null) turn[session === null ? "shelfId" : "sessionId"] = shelf;
  if (row.aside === 1) turn.aside = true;
  if (at !== null && json !== null)
    turn.finish = { at, json, ...withoutNulls({ lastSeq: row.last_seq, edits: row.edits || null }) };
  return Object.assign(turn, JSON.parse(row.details) as Details);
}

export function toWindow(row: Omit<Tables["steps"], "turn_id">): StoredWindow {
  return { step: row.step, createdAt: row.created_at, record: row.record, refs: splitRefs(row.refs) };
}
