import { sql, type RawBuilder, type SqlBool } from "kysely";
import type { Outcome } from "../contract/common.js";
import type { TurnWrite } from "../contract/turns.js";
import { noteChange } from "../usage/untallied.js";
import { scopeOf } from "../search/write-index.js";
import { put } from "./by-columns.js";
import { liveClaim, lockClaim, putClaim } from "./claims.js";
import type { Transaction } from "./database.js";
import { lockOwners } from "./locks.js";
import { isLarge, isSmall, putPieces, stagePieces } from "./pieces.js";
import { newSession } from "./sessions.js";
import { statement, type Builder } from "./statement.js";
import { TURN_KEYS, type TurnRow } from "./tables.js";
import { nameKey, tagKey } from "./text.js";
import { toTurnRow } from "./turn-rows.js";

const COLUMNS = [
  ...TURN_KEYS,
  ...([
    "agent",
    "summary_revision",
    "created_at",
    "opened_at",
    "aside",
    "details",
    "refs",
    "record",
  ] as const),
];

const MOST_TEXTS_DEFLATED = 6;

/** What the window was built on. A null is not checked. */
interface Premises {
  /** The session that it creates. */
  newSession: string | null;
  epoch: number | null;
  subjectId: string | null;
  scope: string | null;
  indexEpoch: string | null;
  parent: string | null;
  sharesWith: string | null;
  claimApp: string | null;
  claimKey: string | null;
}

function premisesHold(db: Builder, p: TurnRow & Premises): RawBuilder<SqlBool> {
  const taken = db
    .selectFrom("sessions")
    .select("id")
    .where("app", "=", p.app)
    .where("session", "=", p.newSession);
  const session = db
    .selectFrom("sessions")
    .select("id")
    .where("id", "=", p.session_id)
    .where("epoch", "=", p.epoch);
  const subject = db.selectFrom("subjects").select("id").where("id", "=", p.subjectId);
  const index = db
    .selectFrom("search_scopes")
    .select("scope")
    .where("scope", "=", p.scope)
    .where("epoch", "=", p.indexEpoch);
  const turn = (id: string | null) => db.selectFrom("turns").select("id").where("id", "=", id);
  const claim = liveClaim(db, { app: p.claimApp as string, key: p.claimKey as string, now: p.opened_at });
  return sql`(cast(${p.newSession} as text) is null or not exists ${taken})
    and (cast(${p.epoch} as bigint) is null or exists ${session})
    and (cast(${p.subjectId} as text) is null or exists ${subject})
    and (cast(${p.indexEpoch} as text) is null or exists ${index})
    and (cast(${p.parent} as text) is null or exists ${turn(p.parent)})
    and (cast(${p.sharesWith} as text) is null or exists ${turn(p.sharesWith)})
    and (cast(${p.claimKey} as text) is null or not exists ${claim})`;
}

const selectIfPremisesHold = statement<TurnRow & Premises>()((db, p) =>
  db.selectNoFrom(sql.lit(1).as("holds")).where(premisesHold(db, p)),
);

const insertTurn = statement<TurnRow & Premises>()((db, p) =>
  db
    .insertInto("turns")
    .columns(COLUMNS)
    .expression(sql`select ${sql.join(COLUMNS.map((column) => p[column]))} where ${premisesHold(db, p)}`),
);

/**
 * One round trip: the turn's row is inserted only where its premises hold, and all the rest only where that
 * row is there. A large window takes more, since its pieces go first.
 */
export async function openTurn(tx: Transaction, write: TurnWrite): Promise<Outcome> {
  const { head, claim } = write;
  const turn = toTurnRow(write);
  const session =
    head.sessionId !== undefined && head.session !== undefined && write.epoch === undefined
      ? newSession(
          head.sessionId,
          { firstWords: write.firstWords, ...head, session: head.session },
          head.createdAt,
        )
      : undefined;
  const premises: Premises = {
    newSession: session?.session ?? null,
    epoch: head.sessionId === undefined ? null : (write.epoch ?? null),
    subjectId: write.subjectId ?? null,
    scope: write.indexEpoch ? scopeOf({ ...turn, id: turn.session_id ?? "" }) : null,
    indexEpoch: write.indexEpoch ?? null,
    parent: head.parent ?? null,
    sharesWith: write.sharesWith ?? null,
    claimApp: claim ? nameKey(claim.app) : null,
    claimKey: claim ? nameKey(claim.key) : null,
  };
  const tags = Object.entries(head.tags ?? {})
    .flatMap(([key, value]) => [tagKey(key), tagKey(key, value)])
    .map((tag) => ({ turn_id: turn.id, tag, app: turn.app, created_at: turn.created_at }));
  const ifTurn = turn.id;

  const row = Object.assign(turn, premises);
  const large = isLarge(write);
  // A record alone is too small to be worth it, and a whole history would keep the turn waiting.
  const { ownPieces } = write;
  const addsLittle =
    isSmall(write) && ownPieces.filter((piece) => "json" in piece).length <= MOST_TEXTS_DEFLATED;
  if (turn.session_id !== null && ownPieces.length > 0 && addsLittle) tx.deflate();
  lockOwners(tx, turn, session || large ? "exclusive" : "shared");
  const selectClaim = lockClaim(tx, claim, turn.opened_at);
  if (large) {
    const [taken, held] = await tx.run([selectClaim, selectIfPremisesHold(row)]);
    if (held.rows.length === 0) return taken.rows.length > 0 ? "claimed" : "stale";
    await stagePieces(tx, turn, write);
    // The locks keep the other premises true. A parent that is deleted from here on went after its child came.
    row.parent = null;
  }
  const [claimed, inserted] = await tx.end([
    selectClaim,
    insertTurn(row),
    session && put("sessions", session, { ifTurn }),
    putClaim(claim, ifTurn),
    noteChange({ id: turn.id }),
    ...tags.map((tag) => put("tags", tag, { ifTurn })),
    ...(large ? [] : putPieces(turn, write)),
  ]);
  if (inserted.changed > 0) return "written";
  return claimed.rows.length > 0 ? "claimed" : "stale";
}
