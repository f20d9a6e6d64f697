import type { Claim } from "../store.js";
import { rowOf, type Reader, type Transaction } from "./database.js";
import { statement, type Builder, type Query } from "./statement.js";
import type { Tables } from "./tables.js";
import { nameKey } from "./text.js";

type ClaimRow = Tables["claims"];

export function liveClaim(db: Builder, p: { app: string; key: string; now: number }) {
  return db
    .selectFrom("claims")
    .selectAll()
    .where("app", "=", p.app)
    .where("key", "=", p.key)
    .where("expires_at", ">", p.now);
}

const selectClaim = statement<{ app: string; key: string; now: number }>()(liveClaim);

function claimQuery(app: string, key: string, now: number): Query<ClaimRow> {
  return selectClaim({ app: nameKey(app), key: nameKey(key), now });
}

export async function readClaim(
  reader: Reader,
  app: string,
  key: string,
  now: number,
): Promise<Claim | undefined> {
  const row = await rowOf(reader, claimQuery(app, key, now));
  return row && { app, key, bodyHash: row.body_hash, resultId: row.result_id, expiresAt: row.expires_at };
}

/** Locks the key, and gives the query that finds whether it is in use. */
export function lockClaim(
  tx: Transaction,
  claim: Pick<Claim, "app" | "key"> | undefined,
  now: number,
): Query<ClaimRow> | undefined {
  if (!claim) return undefined;
  tx.lock("exclusive", "claim", claim.app, claim.key);
  return claimQuery(claim.app, claim.key, now);
}

/** A claim past its day may still have a row, which the new one replaces. */
function insertClaim(db: Builder, p: ClaimRow, ifTurn?: string) {
  const row = db.selectNoFrom((eb) => [
    eb.val(p.app).as("app"),
    eb.val(p.key).as("key"),
    eb.val(p.body_hash).as("body_hash"),
    eb.val(p.result_id).as("result_id"),
    eb.val(p.expires_at).as("expires_at"),
  ]);
  return db
    .insertInto("claims")
    .columns(["app", "key", "body_hash", "result_id", "expires_at"])
    .expression(
      row.where((eb) =>
        ifTurn === undefined
          ? eb.lit(true)
          : eb.exists(db.selectFrom("turns").select("id").where("id", "=", ifTurn)),
      ),
    )
    .onConflict((conflict) =>
      conflict
        .columns(["app", "key"])
        .doUpdateSet({ body_hash: p.body_hash, result_id: p.result_id, expires_at: p.expires_at }),
    );
}

const insertAlways = statement<ClaimRow>()((db, p) => insertClaim(db, p));
const insertIfTurn = statement<ClaimRow & { turnId: string }>()((db, p) => insertClaim(db, p, p.turnId));

/** With `turnId`, it is written only where that turn is there. */
export function putClaim(claim: Claim | undefined, turnId?: string): Query | undefined {
  if (!claim) return undefined;
  const row = {
    app: nameKey(claim.app),
    key: nameKey(claim.key),
    body_hash: claim.bodyHash,
    result_id: claim.resultId,
    expires_at: claim.expiresAt,
  };
  return turnId === undefined ? insertAlways(row) : insertIfTurn({ ...row, turnId });
}
