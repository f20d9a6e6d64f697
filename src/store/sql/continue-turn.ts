import type { Outcome } from "../contract/common.js";
import type { FinishWrite, TurnStore, WindowWrite } from "../contract/turns.js";
import { insert } from "./by-columns.js";
import { lockClaim, putClaim } from "./claims.js";
import { rowOf, type Transaction } from "./database.js";
import { lockOwners } from "./locks.js";
import { stageMessages } from "./messages.js";
import { isLarge, putPieces, stagePieces } from "./pieces.js";
import { joinRefs } from "./rows.js";
import { statement } from "./statement.js";
import { TURN_KEYS } from "./tables.js";
import { latestStepOf } from "./turn-rows.js";

const selectProgress = statement<{ id: string }>()((db, p) =>
  db
    .selectFrom("turns")
    .leftJoin("sessions", "sessions.id", "turns.session_id")
    .leftJoin("finishes", "finishes.turn_id", "turns.id")
    .select(TURN_KEYS.map((column) => `turns.${column}` as const))
    .select(["sessions.epoch", "sessions.length", "sessions.tokens", "finishes.finished_at"])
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
  if (large) await stagePieces(tx, turn, write);
  await tx.end([
    ...insert("steps", [{ turn_id: turnId, step, created_at: createdAt, refs: joinRefs(refs), record }]),
    putClaim(claim),
    ...(large ? [] : putPieces(turn, write)),
  ]);
  return "written";
}

export async function finishTurn(tx: Transaction, write: FinishWrite): ReturnType<TurnStore["finish"]> {
  const turn = await lockAtStep(tx, write.turnId, write.step, "exclusive", write);
  if (typeof turn === "string") return turn;

  const { session_id: id, length, tokens } = turn;
  const session = id === null || length === null || tokens === null ? undefined : { id, length, tokens };
  if (session && write.ifLength !== undefined && write.ifLength !== session.length) return "grown";
  const { lastSeq, publish } =
    session && write.messages.length > 0
      ? await stageMessages(tx, session, write.messages, write.now)
      : { lastSeq: undefined, publish: [] };
  await tx.end([
    ...publish,
    ...insert("finishes", [
      { turn_id: write.turnId, finished_at: write.now, last_seq: lastSeq, json: write.json },
    ]),
    putClaim(write.claim),
  ]);
  return lastSeq === undefined ? {} : { lastSeq };
}
