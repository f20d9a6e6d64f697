import { put, select } from "../sql/by-columns.js";
import { type Database, rowOf, rowsOf, type Transaction, type Write } from "../sql/database.js";
import { lockOwners } from "../sql/locks.js";
import { statement } from "../sql/statement.js";
import { latestStepOf } from "../sql/turn-rows.js";
import type { GatewayTables } from "./tables.js";

/** One sending of a window to a model. */
export interface StoredModelCall {
  readonly turnId: string;
  readonly id: string;
  readonly step: number;
  /** Where its reply called tools: a hash by which the request with their results finds it. */
  readonly awaits?: string;
  readonly json: string;
}

export interface AwaitingCall extends Pick<StoredModelCall, "turnId" | "step" | "json"> {
  readonly latestStep: number;
}

export interface GatewayStore {
  /** Does nothing where the turn has been deleted. */
  addCall(call: StoredModelCall): Promise<void>;
  /** Their JSON, oldest first. */
  listCalls(turnId: string): Promise<readonly string[]>;
  /** The latest few calls of unfinished turns that await this, newest first. */
  findAwaiting(awaits: string): Promise<readonly AwaitingCall[]>;
}

// More than one awaits the same only where conversations, and their replies' call ids, are the same.
const MOST_ALIKE = 64;

const selectCalls = statement<{ turnId: string }>()((db, p) =>
  db.selectFrom("model_calls").select("json").where("turn_id", "=", p.turnId).orderBy("id"),
);

const selectAwaiting = statement<{ awaits: string }>()((db, p) =>
  db
    .selectFrom("model_calls as calls")
    .innerJoin("turns", "turns.id", "calls.turn_id")
    .leftJoin("finishes", "finishes.turn_id", "turns.id")
    .select(["calls.turn_id", "calls.step", "calls.json", latestStepOf(db).as("latest_step")])
    .where("calls.awaits", "=", p.awaits)
    .where("finishes.turn_id", "is", null)
    .orderBy("calls.id", "desc")
    .limit((eb) => eb.lit(MOST_ALIKE)),
);

async function addModelCall(tx: Transaction, row: GatewayTables["model_calls"]): Promise<void> {
  const turn = await rowOf(tx, select("turns", { id: row.turn_id }));
  if (!turn) return;
  // An erasure that ran beside this write would leave the reply behind.
  lockOwners(tx, turn, "shared");
  tx.lock("exclusive", "turn", turn.id);
  await tx.end([put("model_calls", row, { ifTurn: turn.id })]);
}

export const GATEWAY_WRITES: readonly Write<never, unknown>[] = [addModelCall];

export function gatewayStore(database: Database): GatewayStore {
  return {
    addCall: ({ turnId, id, step, awaits, json }) =>
      database.write(addModelCall, { turn_id: turnId, id, step, awaits: awaits ?? null, json }),
    listCalls: async (turnId) => (await rowsOf(database, selectCalls({ turnId }))).map(({ json }) => json),
    async findAwaiting(awaits) {
      const rows = await rowsOf(database, selectAwaiting({ awaits }));
      return rows.map(({ turn_id, step, json, latest_step }) => ({
        turnId: turn_id,
        step,
        json,
        latestStep: latest_step ?? 0,
      }));
    },
  };
}
