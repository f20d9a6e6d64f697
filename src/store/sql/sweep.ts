import { sql } from "kysely";
import { rowsOf, type Transaction } from "./database.js";
import { splitRefs } from "./rows.js";
import { listStatement, statement } from "./statement.js";

const selectShelf = statement<{ shelf: string }>()((db, p) =>
  db.selectFrom("pieces").select(["ref", "children"]).where("shelf", "=", p.shelf),
);

const selectWindowRefs = statement<{ app: string; session: string }>()((db, p) => {
  const turns = db.selectFrom("turns").where("turns.session", "=", p.session).where("turns.app", "=", p.app);
  return turns
    .select("turns.refs")
    .unionAll(turns.innerJoin("steps", "steps.turn_id", "turns.id").select("steps.refs"));
});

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

/** Removes the pieces on a session's shelf that none of its windows leads to. The caller holds its lock. */
export async function sweepShelf(
  tx: Transaction,
  { id, app, session }: { id: string; app: string; session: string },
): Promise<void> {
  const unreached = new Map(
    (await rowsOf(tx, selectShelf({ shelf: id }))).map((piece) => [piece.ref, piece.children]),
  );
  const lists = (await rowsOf(tx, selectWindowRefs({ app, session }))).map(({ refs }) => refs);
  for (let list = lists.pop(); list !== undefined; list = lists.pop()) {
    for (const ref of splitRefs(list)) {
      const children = unreached.get(ref);
      if (unreached.delete(ref) && children) lists.push(children);
    }
  }
  if (unreached.size === 0) return;
  await tx.run([
    ...deletePieces(
      { shelf: id },
      [...unreached.keys()].map((ref) => ({ ref })),
    ),
    advanceEpoch({ id }),
  ]);
}
