import type { KeyStore, StoredKey } from "../store.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { withoutNulls } from "./rows.js";
import { query, statement, type Builder } from "./statement.js";

const allKeys = (db: Builder) =>
  db
    .selectFrom("keys")
    .select([
      "id",
      "hash",
      "app_name as app",
      "role",
      "name",
      "created_at as createdAt",
      "revoked_at as revokedAt",
    ]);

const selectByHash = statement<{ hash: string }>()((db, p) => allKeys(db).where("hash", "=", p.hash));

export function keyStore(database: Database): KeyStore {
  return {
    add: (key) => database.write("addKey", key),
    revoke: (id, now) => database.write("revokeKey", { id, now }),

    async readByHash(hash) {
      const row = await rowOf(database, selectByHash({ hash }));
      return row && withoutNulls(row);
    },

    async list(app) {
      const keys = query((db) =>
        (app === undefined ? allKeys(db) : allKeys(db).where("app_name", "=", app))
          .orderBy("created_at")
          .orderBy("id"),
      );
      return (await rowsOf(database, keys)).map(withoutNulls);
    },
  };
}

export async function addKey(tx: Transaction, key: StoredKey): Promise<void> {
  const row = {
    id: key.id,
    hash: key.hash,
    app_name: key.app,
    role: key.role,
    name: key.name ?? null,
    created_at: key.createdAt,
    revoked_at: key.revokedAt ?? null,
  };
  await tx.end([query((db) => db.insertInto("keys").values(row))]);
}

export async function revokeKey(tx: Transaction, { id, now }: { id: string; now: number }): Promise<boolean> {
  const [revoked] = await tx.end([
    query((db) =>
      db
        .updateTable("keys")
        .set((eb) => ({ revoked_at: eb.fn.coalesce("revoked_at", eb.val(now)) }))
        .where("id", "=", id),
    ),
  ]);
  return revoked.changed > 0;
}
