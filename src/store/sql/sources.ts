import { sql } from "kysely";
import type { Sources, SourcesQuery } from "../store.js";
import { claimQuery, toClaim } from "./claims.js";
import type { Reader } from "./database.js";
import { firstSeqPast, MESSAGE_FIELDS } from "./messages.js";
import { splitRefs, toBound } from "./rows.js";
import { selectSession, toSession } from "./sessions.js";
import { statement } from "./statement.js";
import { ENTRY_FIELDS, selectSubject, sortEntries } from "./subjects.js";
import { nameKey } from "./text.js";

interface SessionValues {
  app: string;
  session: string;
  tokens: number;
  haveId: string;
  haveLength: number;
  haveSummary: number;
}

const selectNewMessages = statement<SessionValues>()((db, p) => {
  const session = db
    .selectFrom("sessions as s")
    .where("s.app", "=", p.app)
    .where("s.session", "=", p.session);
  const reach = firstSeqPast(db, sql.ref("s.id"), sql<number>`s.tokens - ${p.tokens}`);
  // One lower bound, so that the index is entered at the later of the two.
  const first = sql<number>`case
    when s.id = ${p.haveId} and s.length <= ${p.haveLength} then null
    when s.id = ${p.haveId} and ${reach} <= ${p.haveLength} then cast(${p.haveLength} as bigint) + 1
    else coalesce(${reach}, s.length) end`;
  return db
    .selectFrom("messages")
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", session.select("s.id"))
    .where("seq", ">=", session.select(first.as("first")))
    .orderBy("seq");
});

const selectNewSummary = statement<SessionValues>()((db, p) =>
  db
    .selectFrom("sessions as s")
    .innerJoin("summaries", (join) =>
      join.onRef("summaries.session_id", "=", "s.id").onRef("summaries.revision", "=", "s.summary_revision"),
    )
    .select(["summaries.revision", "summaries.json"])
    .where("s.app", "=", p.app)
    .where("s.session", "=", p.session)
    .where((eb) => eb.or([eb("s.id", "!=", p.haveId), eb("s.summary_revision", "!=", p.haveSummary)])),
);

const selectLastWindow = statement<SessionValues>()((db, p) => {
  const latestStep = db
    .selectFrom("steps as later")
    .select((eb) => eb.fn.max("later.step").as("step"))
    .where("later.turn_id", "=", sql.ref<string>("t.id"));
  return db
    .selectFrom("turns as t")
    .leftJoin("steps as s", (join) => join.onRef("s.turn_id", "=", "t.id").on("s.step", "=", latestStep))
    .select((eb) => [
      "t.id as turnId",
      eb.fn.coalesce("s.step", eb.lit(0)).as("step"),
      eb.fn.coalesce("s.created_at", "t.opened_at").as("createdAt"),
      eb.fn.coalesce("s.record", "t.record").as("record"),
      eb.fn.coalesce("s.refs", "t.refs").as("refs"),
    ])
    .where("t.session", "=", p.session)
    .where("t.app", "=", p.app)
    .orderBy("t.created_at", "desc")
    .orderBy("t.id", "desc")
    .limit(sql.lit(1));
});

const selectNewEntries = statement<{ app: string; subject: string; haveId: string; haveRevision: number }>()((
  db,
  p,
) => {
  const changed = db
    .selectFrom("subjects")
    .select("id")
    .where("app", "=", p.app)
    .where("subject", "=", p.subject)
    .where((eb) => eb.or([eb("id", "!=", p.haveId), eb("subjects.revision", "!=", p.haveRevision)]));
  return db
    .selectFrom("entries")
    .select(ENTRY_FIELDS)
    .where("subject_id", "=", changed)
    .where("ended_revision", "is", null);
});

/** No query here needs another's answer, so they travel together. */
export async function readSources(reader: Reader, query: SourcesQuery): Promise<Sources> {
  const { have, haveSubject, claim } = query;
  const app = nameKey(query.app);
  const ofSession =
    query.session === undefined
      ? undefined
      : {
          app,
          session: nameKey(query.session),
          tokens: toBound(query.tokens),
          haveId: have?.sessionId ?? "",
          haveLength: have?.length ?? 0,
          haveSummary: have?.summaryRevision ?? 0,
        };
  const ofSubject =
    query.subject === undefined
      ? undefined
      : {
          app,
          subject: nameKey(query.subject),
          haveId: haveSubject?.id ?? "",
          haveRevision: haveSubject?.revision ?? 0,
        };
  const [sessions, messages, summaries, windows, subjects, entries, claims] = await reader.run([
    ofSession && selectSession(ofSession),
    ofSession && query.tokens > 0 ? selectNewMessages(ofSession) : undefined,
    ofSession && selectNewSummary(ofSession),
    ofSession && selectLastWindow(ofSession),
    ofSubject && selectSubject(ofSubject),
    ofSubject && selectNewEntries(ofSubject),
    claim && claimQuery(query.app, claim.key, claim.now),
  ]);

  const [session] = sessions.rows;
  const [window] = windows.rows;
  const [subject] = subjects.rows;
  const [claimed] = claims.rows;
  const subjectIsNew =
    subject && (subject.id !== haveSubject?.id || subject.revision !== haveSubject.revision);
  return {
    session: session && toSession(session),
    messages: messages.rows,
    summary: summaries.rows[0],
    lastWindow: window && { ...window, refs: splitRefs(window.refs) },
    subject,
    entries: subjectIsNew ? sortEntries(entries.rows) : undefined,
    claim: claim && claimed && toClaim(query.app, claim.key, claimed),
  };
}
