import { sql } from "kysely";
import type { StoredPiece, TurnHead, WindowWrite } from "../store.js";
import type { Reader } from "./database.js";
import { joinRefs, splitRefs } from "./rows.js";
import { listStatement, type Query } from "./statement.js";
import type { Tables } from "./tables.js";
import { nameKey } from "./text.js";

type PieceRow = Omit<Tables["pieces"], "shelf">;

const appShelf = (appKey: string) => `app ${appKey}`;

const insertPieces = listStatement<{ shelf: string; turnId: string }, PieceRow>()((db, p, rows) => {
  const values = sql.join(rows.map((row) => sql`(${row.ref}, ${row.children}, ${row.json})`));
  const turn = db.selectFrom("turns").select("id").where("id", "=", p.turnId);
  return db
    .insertInto("pieces")
    .columns(["shelf", "ref", "children", "json"])
    .expression(sql`select ${p.shelf}, given.* from (values ${values}) as given where exists ${turn}`)
    .onConflict((conflict) => conflict.doNothing());
});

/** Sorted, so that two writers of the same pieces wait for each other in one direction only. */
function toRows(pieces: readonly StoredPiece[]): PieceRow[] {
  return pieces
    .map((piece) =>
      "children" in piece
        ? { ref: piece.ref, children: joinRefs(piece.children), json: null }
        : { ref: piece.ref, children: null, json: piece.json },
    )
    .sort((a, b) => (a.ref < b.ref ? -1 : 1));
}

/** They are written only where the turn is there. */
export function putPieces(
  turn: { id: string; app: string; session_id: string | null },
  write: WindowWrite,
): Query[] {
  return [
    ...insertPieces({ shelf: appShelf(turn.app), turnId: turn.id }, toRows(write.appPieces)),
    ...insertPieces({ shelf: turn.session_id ?? turn.id, turnId: turn.id }, toRows(write.ownPieces)),
  ];
}

const selectPieces = listStatement<{ app: string; own: string }, { ref: string }>()((db, p, wanted) =>
  db
    .selectFrom("pieces")
    .select(["ref", "children", "json"])
    .where("shelf", "in", [p.app, p.own])
    .where(
      "ref",
      "in",
      wanted.map(({ ref }) => ref),
    ),
);

/** In the order of `refs`, each once. */
export async function readPieces(
  reader: Reader,
  turn: TurnHead,
  refs: readonly string[],
): Promise<StoredPiece[]> {
  const wanted = [...new Set(refs)].map((ref) => ({ ref }));
  const shelves = { app: appShelf(nameKey(turn.app)), own: turn.sessionId ?? turn.id };
  const results = await reader.run(selectPieces(shelves, wanted));
  const found = new Map(results.flatMap(({ rows }) => rows.map((row) => [row.ref, row])));
  return wanted.flatMap(({ ref }): StoredPiece[] => {
    const row = found.get(ref);
    if (!row) return [];
    return [row.json === null ? { ref, children: splitRefs(row.children ?? "") } : { ref, json: row.json }];
  });
}
