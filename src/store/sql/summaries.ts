import { sql } from "kysely";
import type { SummaryBasis } from "../contract/sessions.js";
import { insert, update } from "./by-columns.js";
import type { Transaction } from "./database.js";
import { lockSession } from "./locks.js";
import { selectReplacement } from "./replaced.js";
import { statement, type Query } from "./statement.js";
import type { SessionRow } from "./tables.js";

// An edit can leave a session with no summary, and old ones that windows still read.
const selectLastRevision = statement<{ id: string }>()((db, p) =>
  db
    .selectFrom("summaries")
    .select("revision")
    .where("session_id", "=", p.id)
    .orderBy("revision", "desc")
    .limit(sql.lit(1)),
);

export async function putSummary(
  tx: Transaction,
  { sessionId: id, json, now, basis }: { sessionId: string; json: string; now: number; basis?: SummaryBasis },
): Promise<number | undefined> {
  const session = await lockSession(tx, id);
  if (!session || (basis?.summaryRevision ?? session.summary_revision) !== session.summary_revision)
    return undefined;
  const [last, replaced] = await tx.run([
    selectLastRevision({ id }),
    basis && selectReplacement({ id, ...basis }),
  ]);
  if (replaced.rows.length > 0) return undefined;
  const revision = (last.rows[0]?.revision ?? 0) + 1;
  await tx.end([
    ...replaceSummary(session, now, { revision, json }),
    basis?.aside ? undefined : update("sessions", { id }, { active_at: now }),
  ]);
  return revision;
}

/** Ends a session's summary, and puts the next in its place if there is one. */
export function replaceSummary(
  { id, summary_revision }: Pick<SessionRow, "id" | "summary_revision">,
  now: number,
  next?: { revision: number; json: string },
): Query[] {
  return [
    update("summaries", { session_id: id, revision: summary_revision }, { ended_at: now }),
    ...insert("summaries", next ? [{ session_id: id, ...next }] : []),
    update("sessions", { id }, { summary_revision: next?.revision ?? 0 }),
  ];
}
