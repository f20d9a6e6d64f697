import type { TurnItem } from "../../../../schemas/turn.js";
import { href } from "../../shell/location.js";
import { count, dollars, figure, percent, shortId } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { type Column, Table } from "../../ui/table.js";

/** What any of its windows lost, not only the opening. */
function Marks({ turn: { losses, steps, feedback } }: { turn: TurnItem }) {
  const lost = [...new Set([...losses.cut, ...losses.dropped])].filter((id) => id !== "history");
  return (
    <span className="marks">
      {lost.length > 0 && (
        <span className="badge warn" title={lost.join(", ")}>
          {count(lost.length, "part")} cut
        </span>
      )}
      {losses.droppedMessages > 0 && (
        <span className="badge warn">{count(losses.droppedMessages, "message")} dropped</span>
      )}
      {steps > 0 && <span className="badge">{count(steps, "step")}</span>}
      {feedback.slice(0, 2).map(({ name, value }) => (
        <span key={name} className="badge">
          {name} {figure(value)}
        </span>
      ))}
    </span>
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
    title: "Reused",
    look: "number",
    cell: (turn) => <span className="muted">{percent(turn.cache.reusedTokens, turn.inputTokens)}</span>,
  },
  cost: {
    title: "Cost",
    look: "number",
    cell: ({ costUsd }) => (costUsd === undefined ? "" : dollars(costUsd)),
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
