import { sql } from "kysely";
import { partsOf } from "../../base/parts.js";
import type { StoredPiece, TurnHead, WindowWrite } from "../contract/turns.js";
import type { Reader, Transaction } from "./database.js";
import { joinRefs, splitRefs } from "./rows.js";
import { listStatement, type Query } from "./statement.js";
import type { Tables, TurnKeys } from "./tables.js";
import { nameKey } from "./text.js";

type PieceRow = Omit<Tables["pieces"], "shelf">;

const appShelf = (appKey: string) => `app ${appKey}`;

/** Where a turn is named, they are written only if it is there. */
const insertPieces = listStatement<{ shelf: string; turnId: string | null }, PieceRow>()((db, p, rows) => {
  const values = sql.join(rows.map((row) => sql`(${row.ref}, ${row.children}, ${row.json}, ${row.origin})`));
  const turn = db.selectFrom("turns").select("id").where("id", "=", p.turnId);
  return db
    .insertInto("pieces")
    .columns(["shelf", "ref", "children", "json", "origin"])
    .expression(
      sql`select ${p.shelf}, given.* from (values ${values}) as given
      where cast(${p.turnId} as text) is null or exists ${turn}`,
    )
    .onConflict((conflict) => conflict.doNothing());
});

/** Sorted, so that two writers of the same pieces wait for each other in one direction only. */
function toRows(pieces: readonly StoredPiece[]): PieceRow[] {
  return pieces
    .map((piece) =>
      "children" in piece
        ? { ref: piece.ref, children: joinRefs(piece.children), json: null, origin: null }
        : { ref: piece.ref, children: null, json: piece.json, origin: piece.origin ?? null },
    )
    .sort((a, b) => (a.ref < b.ref ? -1 : 1));
}

function shelvesOf(turn: TurnKeys, write: WindowWrite): [shelf: string, rows: PieceRow[]][] {
  return [
    [appShelf(turn.app), toRows(write.appPieces)],
    [turn.session_id ?? turn.id, toRows(write.ownPieces)],
  ];
}

/** They are written only where the turn is there. */
export function putPieces(turn: TurnKeys, write: WindowWrite): Query[] {
  return shelvesOf(turn, write).flatMap(([shelf, rows]) => insertPieces({ shelf, turnId: turn.id }, rows));
}

const SMALL_BYTES = 192 * 1024;
const LARGE_BYTES = 1024 * 1024;
// What a row costs beyond its text, in the time that text would take.
const ROW_BYTES = 512;

function newBytes({ appPieces, ownPieces }: WindowWrite): number {
  let bytes = 0;
  for (const pieces of [appPieces, ownPieces])
    for (const piece of pieces) bytes += ROW_BYTES + ("json" in piece ? piece.json.length : 0);
  return bytes;
}

/** Whether a window has so much new text that its pieces are to be staged. */
export const isLarge = (write: WindowWrite): boolean => newBytes(write) > LARGE_BYTES;

/** Whether deflating it takes no more than a few milliseconds. */
export const isSmall = (write: WindowWrite): boolean => newBytes(write) <= SMALL_BYTES;

/**
 * Writes a window's pieces ahead of the window, in parts. Nothing leads to them until it is there. The caller
 * has the shelf to itself, and has made sure that the window will not be refused.
 */
export async function stagePieces(tx: Transaction, turn: TurnKeys, write: WindowWrite): Promise<void> {
  const { id, app, subject, session, session_id } = turn;
  tx.ifCutOff({ do: "discard-pieces", turn: { id, app, subject, session, session_id } });
  for (const [shelf, rows] of shelvesOf(turn, write)) {
    for (const part of partsOf(rows, ({ json }) => json?.length ?? 0)) {
      await tx.run(insertPieces({ shelf, turnId: null }, part));
      await tx.pause();
    }
  }
}

const selectPieces = listStatement<{ app: string; own: string }, { ref: string }>()((db, p, wanted) =>
  db
    .selectFrom("pieces")
    .select(["ref", "children", "json", "origin"])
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
  const shelves = { app: appShelf(nameKey(turn.app)), own: turn.sessionId ?? turn.shelfId ?? turn.id };
  const results = await reader.run(selectPieces(shelves, wanted));
  const found = new Map(results.flatMap(({ rows }) => rows.map((row) => [row.ref, row])));
  return wanted.flatMap(({ ref }): StoredPiece[] => {
    const row = found.get(ref);
    if (!row) return [];
    const { children, json, origin } = row;
    if (json === null) return [{ ref, children: splitRefs(children ?? "") }];
    return [origin === null ? { ref, json } : { ref, json, origin }];
  });
}
