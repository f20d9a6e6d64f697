import type { MemoryEntry, StateValue } from "../../../../schemas/subject.js";
import type { TurnItem } from "../../../../schemas/turn.js";
import { path, withQuery } from "../../api/url.js";
import { href, usePlace } from "../../shell/location.js";
import { pretty } from "../../text/json.js";
import { Empty } from "../../ui/empty.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { LongText } from "../../ui/long-text.js";
import { Page } from "../../ui/page.js";
import { Directory } from "../turns/directory.js";
import { TURN_COLUMNS, TurnTable } from "../turns/turn-table.js";
import { Holdings } from "./holdings.js";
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
    <Page eyebrow={<Link to={href("subjects", { app })}>Subjects</Link>} title={subject}>
      <div className="pair">
        <Holdings<MemoryEntry>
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
        </Holdings>
        <Holdings<StateValue>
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
        </Holdings>
      </div>
      <Holdings<TurnItem>
        title="Turns"
        url={withQuery("/turns", { app, subject })}
        empty={<Empty title="No turn names this subject">Check the name; it must match exactly.</Empty>}
      >
        {(turns) => <TurnTable turns={turns} columns={[time, brief, marks, agent, session, tokens]} />}
      </Holdings>
    </Page>
  );
}

export function SubjectsView({ app }: { app: string }) {
  const subject = usePlace().param("subject");
  if (subject !== undefined) return <SubjectView app={app} subject={subject} />;
  return (
    <Page title="Subjects">
      <Directory app={app} of="subject" />
    </Page>
  );
}
