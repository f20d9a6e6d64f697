import { sql } from "kysely";
import type { TurnStore } from "../contract/turns.js";
import { finishTurn, stepTurn } from "./continue-turn.js";
import { rowsOf, type Database } from "./database.js";
import { listTurns } from "./list-turns.js";
import { openTurn } from "./open-turn.js";
import { readPieces } from "./pieces.js";
import { deleteTurn } from "./removal.js";
import { toBound, withoutNulls } from "./rows.js";
import { readSources } from "./sources.js";
import { statement } from "./statement.js";
import { toTurn, toWindow, turnsWithProgress } from "./turn-rows.js";

const selectTurn = statement<{ id: string }>()((db, p) =>
  turnsWithProgress(db)
    .leftJoin("sessions", "sessions.id", "turns.session_id")
    .select("sessions.epoch")
    .where("turns.id", "=", p.id),
);

const selectLatestStep = statement<{ id: string }>()((db, p) =>
  db.selectFrom("steps").selectAll().where("turn_id", "=", p.id).orderBy("step", "desc").limit(sql.lit(1)),
);

const selectStepsAfter = statement<{ id: string; after: number; through: number }>()((db, p) =>
  db
    .selectFrom("steps")
    .selectAll()
    .where("turn_id", "=", p.id)
    .where("step", ">", p.after)
    .where("step", "<=", p.through)
    .orderBy("step"),
);

export function turnStore(database: Database): TurnStore {
  return {
    readSources: (query) => readSources(database, query),
    open: (write) => database.write(openTurn, write),
    step: (turnId, write) => database.write(stepTurn, { turnId, ...write }),
    finish: (write) => database.write(finishTurn, write),
    readPieces: (turn, refs) => readPieces(database, turn, refs),
    list: (query) => listTurns(database, query),
    delete: (id) => database.write(deleteTurn, id),

    async readEnds(id) {
      const [turns, steps] = await database.run([selectTurn({ id }), selectLatestStep({ id })]);
      const [[row], [step]] = [turns.rows, steps.rows];
      if (!row) return undefined;
      const turn = toTurn(row);
      return { latest: step ? toWindow(step) : turn.opening, ...turn, ...withoutNulls({ epoch: row.epoch }) };
    },

    async readSteps(id, afterStep, limit) {
      const range = { id, after: toBound(afterStep), through: toBound(afterStep + limit) };
      return (await rowsOf(database, selectStepsAfter(range))).map(toWindow);
    },
  };
}
