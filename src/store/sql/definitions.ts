import { sql } from "kysely";
import type { DefinitionStore, StoredVersion } from "../store.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { pageOf, readTimePosition, timePosition, withoutNulls } from "./rows.js";
import { query, statement } from "./statement.js";
import { nameKey } from "./text.js";

const selectLabels = statement<{ app: string }>()((db, p) =>
  db.selectFrom("labels").select(["name", "version"]).where("app", "=", p.app).orderBy("label"),
);

const selectVersion = statement<{ app: string; version: string }>()((db, p) =>
  db
    .selectFrom("versions")
    .select(["version", "json", "code", "created_at as createdAt"])
    .where("app", "=", p.app)
    .where("version", "=", p.version),
);

export function definitionStore(database: Database): DefinitionStore {
  return {
    put: (version, label) => database.write("putVersion", { version, label }),
    setLabel: (app, label, version, now) => database.write("setLabel", { app, label, version, now }),

    async read(app, version) {
      const row = await rowOf(database, selectVersion({ app: nameKey(app), version }));
      return row && { app, ...withoutNulls(row) };
    },

    async readLabels(app) {
      const rows = await rowsOf(database, selectLabels({ app: nameKey(app) }));
      return new Map(rows.map(({ name, version }) => [name, version]));
    },

    async listApps({ limit, after }) {
      const apps = query((db) =>
        db
          .selectFrom("apps")
          .selectAll()
          .where("app", after === undefined ? ">=" : ">", after ?? "")
          .orderBy("app")
          .limit(limit + 1),
      );
      return pageOf(
        await rowsOf(database, apps),
        limit,
        (row) => row.name,
        (row) => row.app,
      );
    },

    async listVersions(app, { limit, after }) {
      const versions = query((db) => {
        const all = db
          .selectFrom("versions")
          .select(["version", "code", "created_at as createdAt"])
          .where("app", "=", nameKey(app))
          .orderBy("created_at", "desc")
          .orderBy("version", "desc")
          .limit(limit + 1);
        if (after === undefined) return all;
        const { createdAt, id } = readTimePosition(after);
        return all.where(sql<boolean>`(created_at, version) < (${createdAt}, ${id})`);
      });
      return pageOf(
        await rowsOf(database, versions),
        limit,
        (row) => ({ app, ...withoutNulls(row) }),
        (row) => timePosition(row.createdAt, row.version),
      );
    },
  };
}

export async function putVersion(
  tx: Transaction,
  input: { version: StoredVersion; label: string },
): Promise<void> {
  const { app: name, version, json, code, createdAt } = input.version;
  const app = nameKey(name);
  await tx.run([
    query((db) =>
      db
        .insertInto("apps")
        .values({ app, name })
        .onConflict((conflict) => conflict.doNothing()),
    ),
    query((db) =>
      db
        .insertInto("versions")
        .values({ app, version, json, code: code ?? null, created_at: createdAt })
        .onConflict((conflict) => conflict.doNothing()),
    ),
  ]);
  await setLabel(tx, { app: name, label: input.label, version, now: createdAt });
}

export async function setLabel(
  tx: Transaction,
  input: { app: string; label: string; version: string; now: number },
): Promise<boolean> {
  const { label, version, now } = input;
  const app = nameKey(input.app);
  const stored = query((db) =>
    db.selectFrom("versions").select("version").where("app", "=", app).where("version", "=", version),
  );
  if (!(await rowOf(tx, stored))) return false;
  await tx.end([
    query((db) =>
      db
        .insertInto("labels")
        .values({ app, label: nameKey(label), name: label, version, updated_at: now })
        .onConflict((conflict) =>
          conflict.columns(["app", "label"]).doUpdateSet({ version, updated_at: now }),
        ),
    ),
  ]);
  return true;
}
