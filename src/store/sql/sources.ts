import { sql } from "kysely";
import type { StoredSession } from "../contract/sessions.js";
import type { Sources, SourcesQuery } from "../contract/turns.js";
import type { Reader } from "./database.js";
import { selectFailures, toFailedJobs } from "./jobs.js";
import { firstSeqPast, MESSAGE_FIELDS } from "./messages.js";
import { splitRefs, toBound, withoutNulls } from "./rows.js";
import { statement, type Builder, type Query } from "./statement.js";
import { ENTRY_FIELDS, sortEntries } from "./subjects.js";
import { nameKey, optionalKey } from "./text.js";
import { latestStepOf } from "./turn-rows.js";

interface Values {
  app: string;
  session: string | null;
  subject: string | null;
  tokens: number;
  haveId: string;
  haveEdits: number;
  haveLength: number;
  haveSummary: number;
  haveTurnId: string;
  haveSubjectId: string;
  haveRevision: number;
}

const isKnown = (p: Values) => sql<boolean>`(s.id = ${p.haveId} and s.edits = ${p.haveEdits})`;

const selectNewMessages = statement<Values>()((db, p) => {
  const session = db
    .selectFrom("sessions as s")
    .where("s.app", "=", p.app)
    .where("s.session", "=", p.session);
  const reach = firstSeqPast(db, sql.ref("s.id"), sql<number>`s.tokens - ${p.tokens}`, sql.ref("s.length"));
  // One lower bound, so that the index is entered at the later of the two.
  const first = sql<number>`case
    when ${isKnown(p)} and s.length <= ${p.haveLength} then null
    when ${isKnown(p)} and ${reach} <= ${p.haveLength} then cast(${p.haveLength} as bigint) + 1
    else coalesce(${reach}, s.length) end`;
  return db
    .selectFrom("messages")
    .select(MESSAGE_FIELDS)
    .where("session_id", "=", session.select("s.id"))
    .where("seq", ">=", session.select(first.as("first")))
    .where("seq", "<=", session.select("s.length"))
    .orderBy("seq");
});

const selectNewSummary = statement<Values>()((db, p) =>
  db
    .selectFrom("sessions as s")
    .innerJoin("summaries", (join) =>
      join.onRef("summaries.session_id", "=", "s.id").onRef("summaries.revision", "=", "s.summary_revision"),
    )
    .select(["summaries.revision", "summaries.json"])
    .where("s.app", "=", p.app)
    .where("s.session", "=", p.session)
    .where(sql<boolean>`not (${isKnown(p)} and s.summary_revision = ${p.haveSummary})`),
);

const lastTurn = (db: Builder, p: Values) =>
  db
    .selectFrom("turns")
    .where("turns.session", "=", p.session)
    .where("turns.app", "=", p.app)
    // The index alone can tell that it is the caller's own.
    .where(sql<boolean>`(turns.id = ${p.haveTurnId} or turns.aside = 0)`)
    .orderBy("turns.created_at", "desc")
    .orderBy("turns.id", "desc")
    .limit(sql.lit(1));

const selectLastWindow = statement<Values>()((db, p) =>
  lastTurn(db, p)
    .leftJoin("steps as s", (join) =>
      join.onRef("s.turn_id", "=", "turns.id").on("s.step", "=", latestStepOf(db)),
    )
    .select((eb) => [
      "turns.id as turnId",
      eb.fn.coalesce("s.step", eb.lit(0)).as("step"),
      eb.fn.coalesce("s.created_at", "turns.opened_at").as("createdAt"),
      eb.fn.coalesce("s.record", "turns.record").as("record"),
      eb.fn.coalesce("s.refs", "turns.refs").as("refs"),
    ]),
);

const selectNewEntries = statement<Values>()((db, p) => {
  const changed = db
    .selectFrom("subjects")
    .select("id")
    .where("app", "=", p.app)
    .where("subject", "=", p.subject)
    .where("id", "!=", p.haveSubjectId);
  return db
    .selectFrom("entries")
    .select(ENTRY_FIELDS)
    .where("subject_id", "=", changed)
    .where("ended_revision", "is", null);
});

const selectChanges = statement<Values>()((db, p) => {
  const own = db
    .selectFrom("entries")
    .select([...ENTRY_FIELDS, "ended_revision as endedRevision"])
    .where("subject_id", "=", p.haveSubjectId);
  return own.where("revision", ">", p.haveRevision).union(own.where("ended_revision", ">", p.haveRevision));
});

const selectHeads = statement<Values>()((db, p) =>
  db
    .selectFrom(sql`(select 1)`.as("one"))
    .leftJoin("sessions as s", (join) => join.on("s.app", "=", p.app).on("s.session", "=", p.session))
    .leftJoin("subjects as u", (join) => join.on("u.app", "=", p.app).on("u.subject", "=", p.subject))
    .select(["s.id", "s.subject_name", "s.length", "s.summary_revision", "s.epoch", "s.edits"])
    .select((eb) =>
      eb
        .selectFrom("jobs")
        .select(sql<number>`count(failure)`.as("count"))
        .whereRef("session_id", "=", "s.id")
        .as("failures"),
    )
    .select(
      lastTurn(db, p)
        .select(sql<string>`turns.id || ' ' || coalesce(${latestStepOf(db)}, 0)`.as("name"))
        .as("last_window"),
    )
    .select(["u.id as subject_id", "u.revision"]),
);

type Heads = ReturnType<typeof selectHeads> extends Query<infer Row> ? Row : never;

/** No query here needs the answer of another, so those that are run travel together. */
export async function readSources(reader: Reader, query: SourcesQuery): Promise<Sources> {
  const { have, haveWindow, haveSubject } = query;
  const values: Values = {
    app: nameKey(query.app),
    session: optionalKey(query.session),
    subject: optionalKey(query.subject),
    tokens: toBound(query.tokens),
    haveId: have?.sessionId ?? "",
    haveEdits: have?.edits ?? 0,
    haveLength: have?.length ?? 0,
    haveSummary: have?.summaryRevision ?? 0,
    haveTurnId: haveWindow?.turnId ?? "",
    haveSubjectId: haveSubject?.id ?? "",
    haveRevision: haveSubject?.revision ?? 0,
  };
  const isSame = ({ id, edits }: Heads) => id === values.haveId && edits === values.haveEdits;
  const hasMessages = (heads: Heads) =>
    !heads.length || (isSame(heads) && heads.length === values.haveLength);
  const hasSummary = (heads: Heads) =>
    !heads.summary_revision || (isSame(heads) && heads.summary_revision === values.haveSummary);
  const hasWindow = (heads: Heads) => heads.last_window === `${haveWindow?.turnId} ${haveWindow?.step}`;
  const hasEntries = ({ subject_id: id }: Heads) => id === null || id === values.haveSubjectId;
  const hasChanges = ({ subject_id: id, revision }: Heads) =>
    id !== values.haveSubjectId || revision === values.haveRevision;

  const ofSession = values.session !== null;
  const [wantsMessages, ofSubject] = [ofSession && query.tokens > 0, values.subject !== null];
  const hasAll = (heads: Heads) =>
    (!wantsMessages || hasMessages(heads)) &&
    (!ofSession || (hasSummary(heads) && hasWindow(heads) && !heads.failures)) &&
    hasEntries(heads) &&
    hasChanges(heads);

  const read = (all: boolean) =>
    reader.run([
      selectHeads(values),
      all && wantsMessages ? selectNewMessages(values) : undefined,
      all && ofSession ? selectNewSummary(values) : undefined,
      all && ofSession ? selectLastWindow(values) : undefined,
      all && ofSubject ? selectNewEntries(values) : undefined,
      all && haveSubject ? selectChanges(values) : undefined,
      all && ofSession ? selectFailures(values) : undefined,
    ]);
  const look = query.expectsNoNews ? await read(false) : undefined;
  const [found, messages, summaries, windows, entries, changes, failures] =
    look && hasAll(look[0].rows[0] as Heads) ? look : await read(true);

  const heads = found.rows[0] as Heads;
  const { id, subject_name: subject, length, summary_revision: summaryRevision, epoch, edits } = heads;
  const [window] = windows.rows;
  return {
    session:
      id === null
        ? undefined
        : (withoutNulls({ id, subject, length, summaryRevision, epoch, edits }) as StoredSession),
    messages: messages.rows,
    summary: summaries.rows[0],
    lastWindow: window && !hasWindow(heads) ? { ...window, refs: splitRefs(window.refs) } : undefined,
    subject: heads.subject_id === null ? undefined : { id: heads.subject_id, revision: heads.revision ?? 0 },
    entries: hasEntries(heads) ? undefined : sortEntries(entries.rows),
    ...(id !== null && hasAll(heads) && { hasNoNews: true }),
    ...(hasWindow(heads) && { hasLastWindow: true }),
    ...(!hasChanges(heads) && { changes: changes.rows }),
    ...(failures.rows.length > 0 && { failedJobs: toFailedJobs(failures.rows) }),
  };
}
