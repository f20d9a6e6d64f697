/** What can be added to a turn at any time, even once it is finished. */
import type { StoredFeedback } from "../contract/usage.js";
import { put, select } from "../sql/by-columns.js";
import { rowOf, rowsOf, type Transaction } from "../sql/database.js";
import { lockOwners } from "../sql/locks.js";
import { withoutNulls } from "../sql/rows.js";
import { statement } from "../sql/statement.js";
import { TURN_KEYS } from "../sql/tables.js";
import { nameKey } from "../sql/text.js";
import type { UsageTables } from "./tables.js";
import { noteChange } from "./untallied.js";

const selectKeys = statement<{ id: string }>()((db, p) =>
  db.selectFrom("turns").select(TURN_KEYS).where("id", "=", p.id),
);

/** Keeps the turn from being removed. False where it has been. */
async function lockTurn(tx: Transaction, id: string): Promise<boolean> {
  const turn = await rowOf(tx, selectKeys({ id }));
  if (!turn) return false;
  lockOwners(tx, turn, "shared");
  tx.lock("exclusive", "turn", id);
  return (await rowOf(tx, selectKeys({ id }))) !== undefined;
}

export interface FeedbackWrite extends StoredFeedback {
  readonly turnId: string;
  /** Answers `full` rather than give the turn more names. */
  readonly most: number;
}

export async function putFeedback(
  tx: Transaction,
  write: FeedbackWrite,
): Promise<"written" | "missing" | "full"> {
  const { turnId: id, name, value, comment = null, createdAt } = write;
  if (!(await lockTurn(tx, id))) return "missing";
  const others = (await rowsOf(tx, select("feedback", { turn_id: id }))).filter((row) => row.name !== name);
  if (others.length >= write.most) return "full";
  const row = { turn_id: id, entry: nameKey(name), name, value, comment, created_at: createdAt };
  await tx.end([put("feedback", row, { replace: ["value", "comment", "created_at"] }), noteChange({ id })]);
  return "written";
}

export function toFeedback({ name, value, comment, created_at }: UsageTables["feedback"]): StoredFeedback {
  return withoutNulls({ name, value, comment, createdAt: created_at });
}

export async function addCall(tx: Transaction, call: UsageTables["calls"]): Promise<void> {
  if (await lockTurn(tx, call.turn_id)) await tx.end([put("calls", call), noteChange({ id: call.turn_id })]);
}
