import type { SessionItem } from "../../../../schemas/session.js";
import { href } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { type Column, Table } from "../../ui/table.js";

export function SessionTable({ app, sessions }: { app: string; sessions: readonly SessionItem[] }) {
  const columns: Column<SessionItem>[] = [
    {
      title: "Title",
      look: "wide",
      cell: ({ session, title }) => (
        <Link className="plain" to={href("sessions", { app, session })}>
          {title?.trim() || session}
        </Link>
      ),
    },
    { title: "Session", cell: ({ session }) => <span className="muted">{session}</span> },
    {
      title: "Subject",
      cell: ({ subject }) => subject && <Link to={href("subjects", { app, subject })}>{subject}</Link>,
    },
    { title: "Messages", look: "number", cell: ({ lastSeq }) => figure(lastSeq) },
    { title: "Last active", cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  ];
  return <Table label="Sessions" rows={sessions} columns={columns} keyOf={({ session }) => session} />;
}
