import type { SessionItem } from "../../../../schemas/session.js";
import type { MemoryEntry, StateValue, SubjectItem } from "../../../../schemas/subject.js";
import type { TurnItem } from "../../../../schemas/turn.js";
import { path, withQuery } from "../../api/url.js";
import { href, usePlace } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { pretty } from "../../text/json.js";
import { Empty } from "../../ui/empty.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { ListCard } from "../../ui/list-card.js";
import { LongText } from "../../ui/long-text.js";
import { Page } from "../../ui/page.js";
import { Search } from "../../ui/search.js";
import { type Column, Table } from "../../ui/table.js";
import { SessionTable } from "../sessions/session-table.js";
import { TURN_COLUMNS, TurnTable } from "../turns/turn-table.js";
import "./subjects.css";

function MemoryRow({ entry: { text, pinned, updatedAt } }: { entry: MemoryEntry }) {
  return (
    <li className="holding" data-kind="memory">
      <span className="swatch" />
      <LongText text={text} lines={4} />
      <span className="hint">
        {pinned && <span className="badge">pinned</span>} <Time at={updatedAt} />
      </span>
    </li>
  );
}

function StateRow({ state: { block, value, updatedAt } }: { state: StateValue }) {
  return (
    <li className="holding" data-kind="state">
      <span className="swatch" />
      <div>
        <h3 className="mono">{block}</h3>
        <LongText text={pretty(value)} lines={14} />
      </div>
      <span className="hint">
        <Time at={updatedAt} />
      </span>
    </li>
  );
}

function SubjectView({ app, subject }: { app: string; subject: string }) {
  const url = path`/apps/${app}/subjects/${subject}`;
  const { time, brief, marks, agent, session, tokens } = TURN_COLUMNS;
  return (
    <Page eyebrow={<Link to={href("subjects", { app })}>Subjects</Link>} title={subject} tabTitle="Subject">
      <div className="pair wide">
        <ListCard<MemoryEntry>
          title="Memory"
          url={`${url}/memory`}
          empty={
            <Empty title="Nothing is remembered">
              The app adds an entry with <code>POST {url}/memory</code>.
            </Empty>
          }
        >
          {(entries) => (
            <ul className="divided">
              {entries.map((entry) => (
                <MemoryRow key={entry.id} entry={entry} />
              ))}
            </ul>
          )}
        </ListCard>
        <ListCard<StateValue>
          title="State"
          url={`${url}/state`}
          empty={
            <Empty title="No block has a value">
              The app sets one with <code>PUT {url}/state/BLOCK</code>.
            </Empty>
          }
        >
          {(values) => (
            <ul className="divided">
              {values.map((state) => (
                <StateRow key={state.block} state={state} />
              ))}
            </ul>
          )}
        </ListCard>
      </div>
      <ListCard<SessionItem>
        title="Sessions"
        url={withQuery(path`/apps/${app}/sessions`, { subject })}
        empty={
          <Empty title="No sessions">Send a session’s name with this subject’s turns to start one.</Empty>
        }
      >
        {(sessions) => <SessionTable app={app} sessions={sessions} />}
      </ListCard>
      <ListCard<TurnItem>
        title="Turns"
        url={withQuery("/turns", { app, subject })}
        empty={<Empty title="No turn names this subject">Check the name; it must match exactly.</Empty>}
      >
        {(turns) => <TurnTable turns={turns} columns={[time, brief, marks, agent, session, tokens]} />}
      </ListCard>
    </Page>
  );
}

export function SubjectsView({ app }: { app: string }) {
  const { param } = usePlace();
  const [named, q] = [param("subject"), param("q")];
  if (named !== undefined) return <SubjectView app={app} subject={named} />;
  const columns: Column<SubjectItem>[] = [
    {
      title: "Subject",
      look: "wide",
      cell: ({ subject }) => (
        <Link className="plain" to={href("subjects", { app, subject })}>
          {subject}
        </Link>
      ),
    },
    { title: "Sessions", look: "number", cell: ({ sessions }) => figure(sessions) },
    { title: "Last active", cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  ];
  return (
    <Page title="Subjects">
      <Search placeholder="Part of a name" />
      <ListCard<SubjectItem>
        title="Subjects"
        url={withQuery(path`/apps/${app}/subjects`, { q })}
        empty={
          <Empty title={q ? "No subject matches" : "No subjects yet"}>
            A subject is listed once a turn, a session or a memory names it.
          </Empty>
        }
      >
        {(rows) => <Table label="Subjects" rows={rows} columns={columns} keyOf={({ subject }) => subject} />}
      </ListCard>
    </Page>
  );
}
