import type { TurnItem } from "../../../../schemas/turn.js";
import { href } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { EarlierRows } from "../../ui/earlier-rows.js";
import { Link } from "../../ui/link.js";
import type { Column } from "../../ui/table.js";
import { TURN_COLUMNS, TurnTable } from "../turns/turn-table.js";

/** A session's turns, oldest first, from the latest hundred back. */
export function Timeline({ turns }: { turns: readonly TurnItem[] }) {
  const places = new Map(turns.map((turn, index) => [turn, index]));
  const { time, brief, marks, tokens, cached, cost } = TURN_COLUMNS;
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
    cost,
    { title: "Prefix broken by", cell: ({ losses }) => <code>{losses.cacheBrokenBy.join(", ")}</code> },
    {
      title: "Changes",
      hideTitle: true,
      cell(turn) {
        const before = turns[places.get(turn)! - 1];
        const to =
          before && href("compare", { app: turn.app, before: before.id, after: turn.id, afterStep: 0 });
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
    <EarlierRows rows={turns} noun="turn">
      {(shown) => <TurnTable turns={shown} columns={columns} />}
    </EarlierRows>
  );
}
