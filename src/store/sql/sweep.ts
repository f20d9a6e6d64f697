import { sql, type SqlBool } from "kysely";
import { partsOf } from "../../base/parts.js";
import { rowsOf, type Transaction } from "./database.js";
import { splitRefs } from "./rows.js";
import { listStatement, statement, type Query } from "./statement.js";
import type { TurnKeys } from "./tables.js";

const ROWS_A_READ = 1024;

const selectPieces = statement<{ shelf: string; after: string }>()((db, p) =>
  db
    .selectFrom("pieces")
    .select(["ref", "children", sql<number | null>`octet_length(json)`.as("bytes")])
    .where("shelf", "=", p.shelf)
    .where("ref", ">", p.after)
    .orderBy("ref")
    .limit(sql.lit(ROWS_A_READ)),
);

/** The turns of a shelf that is not one turn's own. */
export function onShelf(p: TurnKeys, hasSession: boolean) {
  return hasSession
    ? sql<SqlBool>`session = ${p.session} and app = ${p.app}`
    : sql<SqlBool>`session is null and session_id = ${p.session_id}`;
}

const selectTurns = (hasSession: boolean) =>
  statement<TurnKeys & { time: number; after: string }>()((db, p) =>
    db
      .selectFrom("turns")
      .select(["id", "created_at", "refs"])
      .where(onShelf(p, hasSession))
      .where(sql<SqlBool>`(created_at, id) > (${p.time}, ${p.after})`)
      .orderBy("created_at")
      .orderBy("id")
      .limit(sql.lit(ROWS_A_READ)),
  );
const [selectOfSession, selectOfShelf] = [selectTurns(true), selectTurns(false)];

const selectTurn = statement<{ id: string }>()((db, p) =>
  db.selectFrom("turns").select(["id", "created_at", "refs"]).where("id", "=", p.id),
);

const selectSteps = listStatement<object, { id: string }>()((db, _, turns) =>
  db
    .selectFrom("steps")
    .select("refs")
    .where(
      "turn_id",
      "in",
      turns.map(({ id }) => id),
    ),
);

const deletePieces = listStatement<{ shelf: string }, { ref: string }>()((db, p, pieces) =>
  db
    .deleteFrom("pieces")
    .where("shelf", "=", p.shelf)
    .where(
      "ref",
      "in",
      pieces.map(({ ref }) => ref),
    ),
);

const advanceEpoch = statement<{ id: string }>()((db, p) =>
  db
    .updateTable("sessions")
    .set({ epoch: sql`epoch + 1` })
    .where("id", "=", p.id),
);

/** Removes the pieces on a turn's shelf that no window there leads to. The caller holds the shelf's lock. */
export async function sweepShelf(tx: Transaction, turn: TurnKeys): Promise<void> {
  const shelf = turn.session_id ?? turn.id;
  const unreached = new Map<string, { ref: string; children: string | null; bytes: number | null }>();
  for await (const pieces of pagesOf(tx, selectPieces({ shelf, after: "" }), ({ ref }) =>
    selectPieces({ shelf, after: ref }),
  )) {
    for (const piece of pieces) unreached.set(piece.ref, piece);
  }

  for await (const lists of refsOfWindows(tx, turn)) {
    for (let list = lists.pop(); list !== undefined; list = lists.pop()) {
      for (const ref of splitRefs(list)) {
        const children = unreached.get(ref)?.children;
        if (unreached.delete(ref) && children) lists.push(children);
      }
      await tx.pause();
    }
  }
  if (unreached.size === 0) return;

  // First, so that a sweep which is cut off has still told the writers that count on these pieces.
  if (turn.session_id !== null) await tx.run([advanceEpoch({ id: turn.session_id })]);
  for (const part of partsOf([...unreached.values()], ({ bytes }) => bytes ?? 0)) {
    await tx.run(deletePieces({ shelf }, part));
    await tx.pause();
  }
}

async function* refsOfWindows(tx: Transaction, turn: TurnKeys): AsyncGenerator<string[]> {
  const next = (time: number, after: string) =>
    (turn.session === null ? selectOfShelf : selectOfSession)({ ...turn, time, after });
  const first = turn.session_id === null ? selectTurn(turn) : next(Number.MIN_SAFE_INTEGER, "");
  for await (const turns of pagesOf(tx, first, (last) => next(last.created_at, last.id))) {
    const steps = (await tx.run(selectSteps({}, turns))).flatMap(({ rows }) => rows);
    yield [...turns, ...steps].map(({ refs }) => refs);
  }
}

async function* pagesOf<Row>(
  tx: Transaction,
  first: Query<Row>,
  after: (last: Row) => Query<Row>,
): AsyncGenerator<readonly Row[]> {
  for (let next: Query<Row> | undefined = first; next; await tx.pause()) {
    const rows: readonly Row[] = await rowsOf(tx, next);
    yield rows;
    const last = rows[ROWS_A_READ - 1];
    next = last && after(last);
  }
}
