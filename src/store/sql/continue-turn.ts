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

const selectProgress = statement<{ id: string }>()((db, p) =>
  db
    .selectFrom("turns")
    .leftJoin("sessions", "sessions.id", "turns.session_id")
    .leftJoin("finishes", "finishes.turn_id", "turns.id")
    .select(TURN_KEYS.map((column) => `turns.${column}` as const))
    .select(["turns.aside", "sessions.epoch", "finishes.finished_at"])
    .select(latestStepOf(db).as("step"))
    .where("turns.id", "=", p.id),
);

/** Takes a turn's locks, and gives it as it then stands, where it is unfinished and at this step. */
async function lockAtStep(
  tx: Transaction,
  id: string,
  step: number,
  session: "shared" | "exclusive",
  { claim, now }: Pick<FinishWrite, "claim" | "now">,
) {
  const owners = await rowOf(tx, selectProgress({ id }));
  if (owners) lockOwners(tx, owners, session);
  tx.lock("exclusive", "turn", id);
  const [claimed, progress] = await tx.run([lockClaim(tx, claim, now), owners && selectProgress({ id })]);
  if (claimed.rows.length > 0) return "claimed";
  const [turn] = progress.rows;
  return turn && turn.finished_at === null && (turn.step ?? 0) === step ? turn : "stale";
}

export async function stepTurn(tx: Transaction, write: WindowWrite & { turnId: string }): Promise<Outcome> {
  const { turnId, claim } = write;
  const { step, createdAt, refs, record } = write.window;
  const large = isLarge(write);
  const turn = await lockAtStep(tx, turnId, step - 1, large ? "exclusive" : "shared", {
    claim,
    now: createdAt,
  });
  if (typeof turn === "string") return turn;
  if (turn.session_id !== null && write.epoch !== undefined && write.epoch !== turn.epoch) return "stale";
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
  const turn = await lockAtStep(tx, turnId, write.step, "exclusive", write);
  if (typeof turn === "string") return turn;
  const finish = { turn_id: turnId, finished_at: now, json: write.json };
  const session =
    turn.session_id === null || turn.aside
      ? undefined
      : await rowOf(tx, select("sessions", { id: turn.session_id }));
  if (!session) {
    await tx.end([...insert("finishes", [finish]), putClaim(write.claim), noteChange({ id: write.turnId })]);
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
    noteChange({ id: write.turnId }),
  ];
  await (edit ? tx.run(queries).then(() => discardUnpublished(tx, session.id)) : tx.end(queries));
  return lastSeq === undefined ? {} : { lastSeq };
}
