import type { KeyStore, StoredKey } from "../contract/keys.js";
import { insert, select, update } from "./by-columns.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { withoutNulls } from "./rows.js";
import type { KeyRow } from "./tables.js";

function toKey({ app_name: app, created_at: createdAt, revoked_at: revokedAt, ...rest }: KeyRow): StoredKey {
  return withoutNulls({ ...rest, app, createdAt, revokedAt });
}

export function keyStore(database: Database): KeyStore {
  return {
    add: (key) => database.write(addKey, key),
    revoke: (id, now) => database.write(revokeKey, { id, now }),
    readByHash: async (hash) => (await rowsOf(database, select("keys", { hash }))).map(toKey)[0],

    async list(app) {
      const rows = await rowsOf(database, (db) => {
        const all = db.selectFrom("keys").selectAll().orderBy("created_at").orderBy("id");
        return app === undefined ? all : all.where("app_name", "=", app);
      });
      return rows.map(toKey);
    },
  };
}

export async function addKey(tx: Transaction, { app, createdAt, revokedAt, ...rest }: StoredKey) {
  await tx.end(insert("keys", [{ ...rest, app_name: app, created_at: createdAt, revoked_at: revokedAt }]));
}

export async function revokeKey(tx: Transaction, { id, now }: { id: string; now: number }): Promise<boolean> {
  const key = await rowOf(tx, select("keys", { id }));
  if (key?.revoked_at === null) await tx.end([update("keys", { id }, { revoked_at: now })]);
  return key !== undefined;
}
