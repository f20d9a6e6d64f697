import type { CalibrationStore } from "../contract/definitions.js";
import { put } from "./by-columns.js";
import { rowsOf, type Database, type Transaction } from "./database.js";
import { statement } from "./statement.js";
import type { Tables } from "./tables.js";
import { nameKey } from "./text.js";

const selectCalibrations = statement<{ app: string }>()((db, p) =>
  db.selectFrom("calibrations").select(["name", "json"]).where("app", "=", p.app).orderBy("model"),
);

export function calibrationStore(database: Database): CalibrationStore {
  return {
    async readAll(app) {
      const rows = await rowsOf(database, selectCalibrations({ app: nameKey(app) }));
      return new Map(rows.map(({ name, json }) => [name, json]));
    },
    put: (app, model, json) =>
      database.write(putCalibration, { app: nameKey(app), model: nameKey(model), name: model, json }),
  };
}

export async function putCalibration(tx: Transaction, row: Tables["calibrations"]): Promise<void> {
  await tx.end([put("calibrations", row, { replace: ["json"] })]);
}
