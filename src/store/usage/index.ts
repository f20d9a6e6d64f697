import type { PageQuery } from "../contract/common.js";
import type { Period, TallyWrite, TotalsQuery } from "../contract/usage.js";
import { rowsOf, type Database, type Write } from "../sql/database.js";
import { addCall, putFeedback, toFeedback, type FeedbackWrite } from "./additions.js";
import { listTallied, listUntallied, putTallies, readCurrent, readTallies } from "./tallies.js";
import { readTotals } from "./totals.js";

export const USAGE_WRITES: readonly Write<never, unknown>[] = [addCall, putFeedback, putTallies];

export type UsageStore = ReturnType<typeof usageStore>;

export function usageStore(database: Database) {
  return {
    addCall: (turnId: string, id: string, json: string) =>
      database.write(addCall, { turn_id: turnId, id, json }),
    putFeedback: (write: FeedbackWrite) => database.write(putFeedback, write),
    async readFeedback(turnId: string) {
      const rows = await rowsOf(database, (db) =>
        db.selectFrom("feedback").selectAll().where("turn_id", "=", turnId).orderBy("entry"),
      );
      return rows.map(toFeedback);
    },
    /** The ids of turns whose tallies are behind, in order. */
    listUntallied: (after: string, limit: number) => listUntallied(database, after, limit),
    readCurrent: (ids: readonly string[]) => readCurrent(database, ids),
    readTallies: (ids: readonly string[]) => readTallies(database, ids),
    putTallies: (writes: readonly TallyWrite[]) => database.write(putTallies, writes),
    listTallied: (period: Period, page: PageQuery) => listTallied(database, period, page),
    readTotals: (asked: TotalsQuery) => readTotals(database, asked),
  };
}
