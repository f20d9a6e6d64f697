import type { TurnItem } from "../../../../schemas/turn.js";
import { href } from "../../shell/location.js";
import { count, figure, percent, shortId } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { type Column, Table } from "../../ui/table.js";

function Marks({ turn: { cuts, history, steps } }: { turn: TurnItem }) {
  return (
    <>
      {cuts > 0 && <span className="badge warn">{count(cuts, "section")} cut</span>}{" "}
      {history.dropped > 0 && <span className="badge">{count(history.dropped, "message")} dropped</span>}{" "}
      {steps > 0 && <span className="badge">{count(steps, "step")}</span>}
    </>
  );
}

export const TURN_COLUMNS = {
  time: {
    title: "Time",
    cell: (turn) => (
      <span className="muted">
        <Time at={turn.createdAt} />
      </span>
    ),
  },
  brief: {
    title: "Brief",
    look: "wide",
    cell: ({ app, id, preview }) => (
      <Link className="plain" to={href("turn", { app, turn: id })}>
        {preview.trim() || `Turn ${shortId(id)}`}
      </Link>
    ),
  },
  marks: { title: "Cuts and steps", hideTitle: true, look: "number", cell: (turn) => <Marks turn={turn} /> },
  agent: { title: "Agent", cell: (turn) => turn.agent },
  session: {
    title: "Session",
    cell: ({ app, session }) => session && <Link to={href("sessions", { app, session })}>{session}</Link>,
  },
  subject: {
    title: "Subject",
    cell: ({ app, subject }) => subject && <Link to={href("subjects", { app, subject })}>{subject}</Link>,
  },
  tokens: { title: "Tokens", look: "number", cell: (turn) => figure(turn.inputTokens) },
  cached: {
    title: "Cached",
    look: "number",
    cell: (turn) => <span className="muted">{percent(turn.cache.reusedTokens, turn.inputTokens)}</span>,
  },
} satisfies Record<string, Column<TurnItem>>;

export function TurnTable({
  turns,
  columns,
}: {
  turns: readonly TurnItem[];
  columns: readonly Column<TurnItem>[];
}) {
  return <Table label="Turns" rows={turns} columns={columns} keyOf={(turn) => turn.id} />;
}
