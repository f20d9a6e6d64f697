import type { ReactNode } from "react";
import { href } from "../../shell/location.js";
import { shortId, shortVersion } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import type { TurnHead } from "./use-turn.js";

export function TurnFacts({ turn }: { turn: TurnHead }) {
  const { app, agent, version, session, subject, parent, model, format } = turn;
  const facts: [string, ReactNode][] = [
    ["Opened", <Time key="at" at={turn.createdAt} />],
    ["Agent", agent && <Link to={href("turns", { app, agent })}>{agent}</Link>],
    [
      "Version",
      <Link key="version" to={href("releases", { app, version })} title={version}>
        {shortVersion(version)}
      </Link>,
    ],
    ["Session", session && <Link to={href("sessions", { app, session })}>{session}</Link>],
    ["Subject", subject && <Link to={href("subjects", { app, subject })}>{subject}</Link>],
    ["Parent", parent && <Link to={href("turn", { app, turn: parent })}>{shortId(parent)}</Link>],
    ["Model", model],
    ["Format", format],
    ...Object.entries(turn.tags ?? {}).map(([key, value]): [string, ReactNode] => [
      "Tag",
      <Link key={key} to={href("turns", { app, tag: `${key}:${value}` })}>{`${key}:${value}`}</Link>,
    ]),
    ["Trace", turn.traceparent],
  ];
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value], index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
