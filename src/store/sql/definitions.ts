import { defectAt } from "../../core/defect.js";
import type { DefinitionStore, StoredVersion } from "../contract/definitions.js";
import { put, select } from "./by-columns.js";
import { rowOf, rowsOf, type Database, type Transaction } from "./database.js";
import { mapPage, pageByName, pageByTime } from "./pages.js";
import { withoutNulls } from "./rows.js";
import { statement } from "./statement.js";
import type { Tables } from "./tables.js";
import { nameKey } from "./text.js";

const selectLabels = statement<{ app: string }>()((db, p) =>
  db.selectFrom("labels").select(["name", "version"]).where("app", "=", p.app).orderBy("label"),
);

export function definitionStore(database: Database): DefinitionStore {
  const toVersion = (app: string, row: Omit<Tables["versions"], "app" | "json">) =>
    withoutNulls({ app, version: row.version, code: row.code, createdAt: row.created_at });
  return {
    put: (version, label) => database.write(putVersion, { version, label }),

    async setLabel(app, label, version, now, basedOn) {
      const outcome = await database.write(setLabel, { app, label, version, now, basedOn });
      if (typeof outcome === "boolean") return outcome;
      const message = outcome.pointsAt
        ? `The label "${label}" now points at ${outcome.pointsAt}, and was not moved. Read what it gained, then send that as basedOn.`
        : `There is no label "${label}" yet. Leave basedOn out to make it.`;
      throw defectAt("conflict", "/basedOn", message);
    },

    async read(app, version) {
      const row = await rowOf(database, select("versions", { app: nameKey(app), version }));
      return row && { ...toVersion(app, row), json: row.json };
    },

    async readLabels(app) {
      const rows = await rowsOf(database, selectLabels({ app: nameKey(app) }));
      return new Map(rows.map(({ name, version }) => [name, version]));
    },

    async listApps(page) {
      const apps = await pageByName(database, page, "app", (db) => db.selectFrom("apps").selectAll());
      return mapPage(apps, ({ name }) => name);
    },

    async listVersions(app, page) {
      const versions = await pageByTime(database, page, ["created_at", "version"], (db) =>
        db.selectFrom("versions").select(["version", "code", "created_at"]).where("app", "=", nameKey(app)),
      );
      return mapPage(versions, (row) => toVersion(app, row));
    },
  };
}

export async function putVersion(tx: Transaction, input: { version: StoredVersion; label: string }) {
  const { app: name, version, json, code, createdAt } = input.version;
  const app = nameKey(name);
  await tx.run([
    put("apps", { app, name }),
    put("versions", { app, version, json, code, created_at: createdAt }),
  ]);
  await setLabel(tx, { app: name, label: input.label, version, now: createdAt });
}

export async function setLabel(
  tx: Transaction,
  input: { app: string; label: string; version: string; now: number; basedOn?: string },
): Promise<boolean | { pointsAt?: string }> {
  const { label, version, now, basedOn } = input;
  const app = nameKey(input.app);
  tx.lock("exclusive", "label", app, label);
  const [versions, labels] = await tx.run([
    select("versions", { app, version }),
    select("labels", { app, label: nameKey(label) }),
  ]);
  if (versions.rows.length === 0) return false;
  const pointsAt = labels.rows[0]?.version;
  if (basedOn !== undefined && pointsAt !== basedOn && pointsAt !== version) return { pointsAt };
  const row = { app, label: nameKey(label), name: label, version, updated_at: now };
  await tx.end([put("labels", row, { replace: ["version", "updated_at"] })]);
  return true;
}
