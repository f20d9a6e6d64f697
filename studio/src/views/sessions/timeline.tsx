import { useState } from "react";
import type { TurnItem } from "../../../../schemas/turn.js";
import { href } from "../../shell/location.js";
import { count, figure } from "../../text/format.js";
import { Link } from "../../ui/link.js";
import type { Column } from "../../ui/table.js";
import { TURN_COLUMNS, TurnTable } from "../turns/turn-table.js";

const ROWS_AT_A_TIME = 100;

/** A session's turns, oldest first, from the latest hundred back. */
export function Timeline({ turns }: { turns: readonly TurnItem[] }) {
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const places = new Map(turns.map((turn, index) => [turn, index]));
  const { time, brief, marks, tokens, cached } = TURN_COLUMNS;
  const columns: Column<TurnItem>[] = [
    {
      title: "Turn",
      look: "number",
      cell: (turn) => <span className="muted">{figure(places.get(turn)! + 1)}</span>,
    },
    time,
    brief,
    marks,
    tokens,
    cached,
    { title: "Prefix broken by", cell: ({ cache }) => cache.brokenBy && <code>{cache.brokenBy}</code> },
    {
      title: "Changes",
      hideTitle: true,
      cell(turn) {
        const before = turns[places.get(turn)! - 1];
        const to = before && href("compare", { app: turn.app, before: before.id, after: turn.id });
        return (
          to && (
            <Link to={to} title="Compare with the turn before">
              Changes
            </Link>
          )
        );
      },
    },
  ];
  return (
    <>
      {turns.length > rows && (
        <div className="more">
          <button type="button" onClick={() => setRows(rows + ROWS_AT_A_TIME)}>
            Show {count(Math.min(ROWS_AT_A_TIME, turns.length - rows), "earlier turn")}
          </button>
        </div>
      )}
      <TurnTable turns={turns.slice(-rows)} columns={columns} />
    </>
  );
}
