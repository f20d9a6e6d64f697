import type { Claim } from "../contract/common.js";
import { put } from "./by-columns.js";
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

/** A claim past its day may still have a row, which this replaces. With `ifTurn`, only where that turn is there. */
export function putClaim(claim: Claim | undefined, ifTurn?: string): Query | undefined {
  if (!claim) return undefined;
  const { app, key, bodyHash: body_hash, resultId: result_id, expiresAt: expires_at } = claim;
  const row = { app: nameKey(app), key: nameKey(key), body_hash, result_id, expires_at };
  return put("claims", row, { replace: ["body_hash", "result_id", "expires_at"], ifTurn });
}
