import type { Outcome } from "../contract/common.js";
import type { FinishWrite, TurnStore, WindowWrite } from "../contract/turns.js";
import { noteChange } from "../usage/untallied.js";
import { discardUnpublished, stageEdit, stageMessages } from "./add-messages.js";
import { insert, select } from "./by-columns.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, type Transaction } from "./database.js";
import { putJob } from "./jobs.js";
import { lockOwners } from "./locks.js";
import { isLarge, isSmall, putPieces, stagePieces } from "./pieces.js";
import { joinRefs } from "./rows.js";
import { statement } from "./statement.js";
import { replaceSummary } from "./summaries.js";
import { TURN_KEYS } from "./tables.js";
import { latestStepOf } from "./turn-rows.js";

const selectOwners = statement<{ id: string }>()((db, p) =>
  db
    .selectFrom("turns")
    .select([...TURN_KEYS, "aside"])
    .where("id", "=", p.id),
);

const selectProgress = statement<{ id: string }>()((db, p) =>
  db
    .selectFrom("turns")
    .leftJoin("finishes", "finishes.turn_id", "turns.id")
    .select(["finishes.finished_at", latestStepOf(db).as("step")])
    .where("turns.id", "=", p.id),
);

/** Takes a turn's locks, and gives it as it then stands, where it is unfinished and at this step. */
async function lockAtStep(
  tx: Transaction,
  id: string,
  step: number,
  mode: "shared" | "exclusive",
  { claim, now }: Pick<FinishWrite, "claim" | "now">,
) {
  const owners = await rowOf(tx, selectOwners({ id }));
  if (owners) lockOwners(tx, owners, mode);
  tx.lock("exclusive", "turn", id);
  const [claimed, progress, sessions] = await tx.run([
    lockClaim(tx, claim, now),
    owners && selectProgress({ id }),
    owners?.session_id ? select("sessions", { id: owners.session_id }) : undefined,
  ]);
  if (claimed.rows.length > 0) return "claimed";
  const [found] = progress.rows;
  if (!owners || !found || found.finished_at !== null || (found.step ?? 0) !== step) return "stale";
  return { turn: owners, session: sessions.rows[0] };
}

export async function stepTurn(tx: Transaction, write: WindowWrite & { turnId: string }): Promise<Outcome> {
  const { turnId, claim } = write;
  const { step, createdAt, refs, record } = write.window;
  const large = isLarge(write);
  const locked = await lockAtStep(tx, turnId, step - 1, large ? "exclusive" : "shared", {
    claim,
    now: createdAt,
  });
  if (typeof locked === "string") return locked;
  const { turn, session } = locked;
  if (turn.session_id !== null && write.epoch !== undefined && write.epoch !== session?.epoch) return "stale";
  if (isSmall(write)) tx.deflate();
  if (large) await stagePieces(tx, turn, write);
  await tx.end([
    ...insert("steps", [{ turn_id: turnId, step, created_at: createdAt, refs: joinRefs(refs), record }]),
    putClaim(claim),
    noteChange({ id: turnId }),
    ...(large ? [] : putPieces(turn, write)),
  ]);
  return "written";
}

export async function finishTurn(tx: Transaction, write: FinishWrite): ReturnType<TurnStore["finish"]> {
  const { turnId, edit, now } = write;
  const locked = await lockAtStep(tx, turnId, write.step, "exclusive", write);
  if (typeof locked === "string") return locked;
  const { turn, session } = locked;
  const finish = { turn_id: turnId, finished_at: now, json: write.json };
  if (!session || turn.aside) {
    await tx.end([...insert("finishes", [finish]), putClaim(write.claim), noteChange({ id: turnId })]);
    return {};
  }

  const { ifLength = session.length, ifEdits = session.edits } = write;
  if (ifLength !== session.length || ifEdits !== session.edits) return "grown";
  if (edit && edit.summaryRevision !== session.summary_revision) return "stale";
  tx.deflate();
  const addition = { createdAt: now, ...write };
  const staged = await (edit
    ? stageEdit(tx, session, edit.afterSeq, addition)
    : stageMessages(tx, session, addition));
  const lastSeq = write.messages.length > 0 ? staged.lastSeq : undefined;
  const queries = [
    ...staged.publish,
    ...(edit?.keepsSummary === false ? replaceSummary(session, now) : []),
    ...insert("finishes", [{ last_seq: lastSeq, edits: session.edits + (edit ? 1 : 0), ...finish }]),
    ...(write.jobs ?? []).map((job) => putJob(session.id, job, now)),
    putClaim(write.claim),
    noteChange({ id: turnId }),
  ];
  await (edit ? tx.run(queries).then(() => discardUnpublished(tx, session.id)) : tx.end(queries));
  return lastSeq === undefined ? {} : { lastSeq };
}
